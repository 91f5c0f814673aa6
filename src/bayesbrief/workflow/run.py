"""One run of the workflow: what each rule and handler of the Snakefile does."""

import atexit
import contextlib
import gc
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from bayesbrief.errors import InputError
from bayesbrief.publish import history
from bayesbrief.publish.atomic import write_atomically
from bayesbrief.publish.authorship import is_ours
from bayesbrief.publish.notices import failure_record
from bayesbrief.publish.notify import notify
from bayesbrief.publish.reports import (
    INDEX_HTML,
    OVERVIEW_FILES,
    figure_files,
    read_published,
    refuse_clashes,
    report_files,
)
from bayesbrief.results.failure import Failure
from bayesbrief.workflow import nuts_jobs
from bayesbrief.workflow import snakemake_quirks as quirks
from bayesbrief.workflow.collector import WHILE_RENDERING
from bayesbrief.workflow.console import closing_text, say
from bayesbrief.workflow.folder import forget_what_is_gone, remove_superseded, take_lock
from bayesbrief.workflow.last_resort import report_no_start, take_down
from bayesbrief.workflow.parsed_files import forget_parsed
from bayesbrief.workflow.plan import RESULTS, load_plan, published_names, remember_notify, why_unwritable
from bayesbrief.workflow.receipts import standards_of, write_receipt
from bayesbrief.workflow.workers import Workers, available_cores, describe


class Run:
    def __init__(self, workflow: Any, fitters: Workers) -> None:
        self._fitters, self._renderers = fitters, Workers(WHILE_RENDERING)
        self._failures: dict[str, str] = {}  # reasons, with their private parts marked
        self._up_to_date: set[str] = set()  # reports of experiments that lack an outcome, and so have no output
        self._closing: str | None = None
        quirks.insist_on_settings(workflow, available_cores())
        quirks.filter_log(lambda: bool(self._failures), self._note_nothing_to_do)
        quirks.before_joining_threads(self._stop_workers)
        settings = workflow.config_settings
        configs = settings.configfiles, dict(settings.config)
        try:
            if workflow.is_main_process:
                self._lock = take_lock()
            self.plan = load_plan(*configs)
            self.plan.snapshots.may_query = workflow.is_main_process
            if workflow.is_main_process:
                self._take_charge()
        except (InputError, OSError) as error:
            sys.exit(report_no_start(describe(error), *configs, has_lock=hasattr(self, "_lock")))

    def sample(self, name: str, model: str, output: str, log: str) -> None:
        with self._failing_as(name):
            say(f"Sampling {name}, {nuts_jobs.described(self.plan.analysis(name), model)}, with NUTS")
            self._fitters.run("sample.py", Path(log), **self._fit_arguments(name, output), model=model)
            write_receipt(output, [], [history.last_choices(name)])

    def fit(self, name: str, output: str, log: str) -> None:
        with self._failing_as(name):
            arguments = self._fit_arguments(name, output)
            for stage in ("fit", "nuts"):
                remove_superseded(RESULTS / name, stage, self.plan.fit_key(name))
            say(f"Fitting {name}")
            inputs = {"finished": self.plan.nuts_files(name), "earlier": self.plan.earlier_fit(name)}
            inferred, contrasts = self._fitters.run("fit.py", Path(log), **arguments, **inputs)
            # Starting from its own choices, the fit would come out the same.
            choices = [history.last_choices(name), inferred]
            for sampled in inputs["finished"]:
                write_receipt(sampled, [], choices)
            draws = filter(is_ours, [RESULTS / name / "draws.nc"])
            standards = standards_of(arguments["analysis"]) if contrasts > 1 else None
            write_receipt(output, [Path(output).with_suffix(".npz"), *draws], choices, standards)

    def report(self, name: str, output: str, log: str) -> None:
        if name in self.plan.project.experiments:
            self._report_experiment(name)
            return
        with self._failing_as(name):
            remove_superseded(RESULTS / name, "report", self.plan.report_key(name))
            arguments = {
                "analysis": self.plan.analysis(name),
                "style": self.plan.project.style,
                "today": self.plan.today,
            }
            self._renderers.run(
                "report.py", Path(log), name=name, fit=self.plan.fit_file(name), output=output, **arguments
            )
            write_receipt(output, [*report_files(name), *figure_files(name)])
            say(f"Wrote {report_files(name)[0]}")

    def _report_experiment(self, name: str) -> None:
        """With whichever outcomes were fitted. The declared output is written only if none is lacking."""
        plan, output = self.plan, self.plan.report_files[name]
        outcomes = plan.fitted_for(name)
        fits = {each: plan.fit_file(each) for each in outcomes if plan.is_fitted(each)}
        self._failures |= {each: self._reason(each) for each in outcomes if each not in fits}
        with self._failing_as(name):
            (RESULTS / name).mkdir(parents=True, exist_ok=True)
            for each in (name, *fits):
                remove_superseded(RESULTS / each, "report", plan.report_key(name))
            failures = {each: self._notice(each) for each in outcomes if each not in fits}
            arguments = {"project": plan.project, "fits": fits, "failures": failures, "today": plan.today}
            log = Path(output).with_suffix(".log")
            problems = self._renderers.run("decide.py", log, name=name, output=output, **arguments)
            self._failures |= problems
            written = [each for each in (*fits, name) if each not in problems]
            self._up_to_date.update(written)
            for each in written:
                say(f"Wrote {report_files(each)[0]}")
            if failures or problems:
                raise quirks.ExplainedFailure
            write_receipt(output, [file for each in written for file in (*report_files(each), *figure_files(each))])

    def index(self, output: str) -> None:
        if self.plan.blocked:  # they have no job of their own to fail
            raise quirks.ExplainedFailure
        with self._failing_as("index"):
            self._publish_index({})
        with self._failing_as("notify"):
            notify(self.plan.project.notify, list(map(read_published, self.plan.project.report_names)))
        with self._failing_as("index"):
            write_atomically(Path(output), INDEX_HTML.read_bytes())
            write_receipt(output, OVERVIEW_FILES)

    def simulate(self, size: str, part: str, output: str, log: str) -> None:
        with self._failing_as("calibration"):
            refuse_clashes(report_files("calibration"))
            self._fitters.run("simulate.py", Path(log), size=size, part=part, output=output)

    def summarise_study(self, size: str, parts: list[str], log: str) -> None:
        with self._failing_as("calibration"):
            refuse_clashes(report_files("calibration"))
            arguments = {"style": self.plan.project.style, "today": self.plan.today}
            self._renderers.run("calibration_report.py", Path(log), size=size, parts=parts, **arguments)
            say(f"Wrote {report_files('calibration')[0]}")

    def targets(self) -> list[str]:
        if quirks.is_making_own_report():
            return [output for output in self.plan.outputs if Path(output).exists()]
        return self.plan.outputs

    def start(self, is_on_cluster: bool) -> None:
        if is_on_cluster:  # its jobs have workers of their own
            self._fitters.stop()
        remember_notify(self.plan.project.notify)
        self._renderers.warm_up("report.py")

    def succeed(self) -> None:
        self._finish()
        if not Path(self.plan.index_file).exists():  # another target was asked for, so the verdicts may be old
            self._closing = None

    def fail(self) -> None:
        """Every report that is not up to date becomes a notice, whether or not its job had time to say why."""
        if not self._failures.keys() & {"calibration", "notify"}:
            self._publish_failures()
        self._finish()

    def _publish_failures(self) -> None:
        plan = self.plan
        for name in plan.project.experiments:
            was_tried = name in self._up_to_date or name in self._failures
            if not (plan.is_done(name) or was_tried) and any(map(plan.is_fitted, plan.fitted_for(name))):
                with contextlib.suppress(quirks.ExplainedFailure):
                    self._report_experiment(name)
        missing = [name for name in plan.project.report_names if not (plan.is_done(name) or name in self._up_to_date)]
        self._failures |= {name: self._reason(name) for name in missing}
        notices = {name: self._notice(name) for name in missing}
        if notices:
            with contextlib.suppress(quirks.ExplainedFailure), self._failing_as("index"):
                for name in notices.keys() - plan.blocked.keys():
                    remove_superseded(RESULTS / name, "report")
                self._publish_index(notices)
        # From this process, since the workers may be what failed.
        with contextlib.suppress(quirks.ExplainedFailure), self._failing_as("notify"):
            news = [notices.get(name) or read_published(name) for name in plan.project.report_names]
            notify(plan.project.notify, news + ([self._notice("index")] if "index" in self._failures else []))

    def _notice(self, name: str) -> Failure:
        return failure_record(name, self._failures[name], self.plan.today, self.plan.project.analyses.get(name))

    def _take_charge(self) -> None:
        names = self.plan.project.report_names
        if asked := quirks.named_as_target([*OVERVIEW_FILES, *(path for name in names for path in report_files(name))]):
            sys.exit(f"{asked} cannot be named as a target. Run without one; only what changed is redone.")
        if problem := why_unwritable(RESULTS):
            raise InputError(problem)
        self.plan.snapshots.remove_unused()
        forget_what_is_gone(self.plan)
        forget_parsed()
        if all(map(self.plan.is_fitted, self.plan.names_to_run)):
            self._fitters.stop()
        atexit.register(self._say_last)  # after Snakemake's own last words
        gc.freeze()  # spares the interpreter a last, slow sweep of Snakemake's objects

    def _note_nothing_to_do(self) -> None:
        if Path(self.plan.index_file).exists():
            self._closing = f"Everything is up to date.\n{closing_text({})}"

    def _stop_workers(self) -> None:
        self._fitters.stop()
        self._renderers.stop()

    def _finish(self) -> None:
        self._stop_workers()
        quirks.cancel_timers()
        forget_parsed()
        self._closing = closing_text(self._failures)

    def _say_last(self) -> None:
        if self._closing:
            say(self._closing)

    def _fit_arguments(self, name: str, output: str) -> dict[str, Any]:
        source = self.plan.source(name)
        if self.plan.fit_key(name) not in output:  # a cluster job looks at the files again
            raise InputError("The data or the config changed during the run. The next run will pick that up.")
        return {
            "name": name,
            "analysis": self.plan.analysis(name),
            "files": source.files,
            "sha256": source.sha256,
            "shared": self.plan.reading_key(name),
            "output": output,
        }

    def _publish_index(self, failures: Mapping[str, Failure]) -> None:
        project, log = self.plan.project, Path(self.plan.index_file).with_suffix(".log")
        try:
            remove_superseded(RESULTS, "index")
            RESULTS.mkdir(exist_ok=True)
            retired = published_names(besides=project.report_names)
            arguments = {"project": project, "failures": failures, "retired": retired, "today": self.plan.today}
            self._renderers.run("index.py", log, **arguments)
        except InputError, OSError:
            take_down(failures.values())
            raise
        refuse_clashes(OVERVIEW_FILES)  # only now, so that the others are up to date

    def _reason(self, name: str) -> str:
        if reason := self._failures.get(name) or self.plan.blocked.get(name):
            return reason
        project = self.plan.project
        if name in project.experiments and not any(map(self.plan.is_fitted, self.plan.fitted_for(name))):
            return self._reason(self.plan.fitted_for(name)[0])
        if (experiment := project.experiment_of(name)) and self.plan.is_fitted(name):
            return self._reason(experiment)
        analysis = project.analyses.get(name)
        if analysis and analysis.prior.earlier and not Path(*self.plan.earlier_fit(name)).exists():
            return f"Its prior comes from '{analysis.prior.earlier}', which failed. Fix that analysis first."
        with contextlib.suppress(OSError):
            return self._failure_file(name).read_text(encoding="utf-8")
        return "Its job did not finish; it may have been stopped, or have run out of memory or time."

    @contextlib.contextmanager
    def _failing_as(self, name: str) -> Iterator[None]:
        is_analysis = name in self.plan.project.report_names
        try:
            if is_analysis:
                remove_superseded(RESULTS / name, "failure")
            yield
        except (InputError, OSError) as error:
            self._failures[name] = describe(error)
            with contextlib.suppress(OSError):
                if is_analysis:
                    write_atomically(self._failure_file(name), self._failures[name].encode(errors="replace"))
            raise quirks.ExplainedFailure from None

    def _failure_file(self, name: str) -> Path:
        """Where a job on a cluster leaves its reason for the main process."""
        return RESULTS / name / f"failure-{self.plan.report_key(name)}.txt"
