"""One run of the workflow: what each rule and handler of the Snakefile does."""

import atexit
import contextlib
import gc
import logging
import os
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from snakemake.common import NOTHING_TO_BE_DONE_MSG
from snakemake.logging import logger

from bayesbrief.errors import InputError
from bayesbrief.publish.reports import OVERVIEW_FILES, figure_files, report_files
from bayesbrief.workflow.console import closing_text, say
from bayesbrief.workflow.folder import forget_what_is_gone, remove_superseded, take_lock
from bayesbrief.workflow.plan import RESULTS, load_plan, published_names
from bayesbrief.workflow.receipts import write_receipt
from bayesbrief.workflow.workers import JobError, Workers

SAYS_ONLY_THAT_A_JOB_FAILED = "because a job execution failed", "job did not complete successfully"


class ExplainedFailure(Exception):
    """Fails a job whose reason goes in the closing summary, so Snakemake's stack trace would only be noise."""


class Run:
    def __init__(self, workflow: Any) -> None:
        if workflow.is_main_process:
            self._lock = take_lock()
        logger.addFilter(self._is_worth_logging)
        settings = workflow.config_settings
        try:
            self.plan = load_plan(settings.configfiles, dict(settings.config))
        except InputError as error:
            sys.exit(str(error))
        self._fitters, self._renderers = Workers(), Workers()
        self._failures: dict[str, str] = {}
        self._closing: str | None = None
        if workflow.is_main_process:
            self._take_charge()

    def sample(self, name: str, model: str, output: str, log: str) -> None:
        with self._failing_as(name):
            say(f"Sampling {name}, model {model}, with NUTS")
            self._fitters.run("sample.py", Path(log), **self._fit_arguments(name, output), model=model)

    def fit(self, name: str, output: str, log: str) -> None:
        with self._failing_as(name):
            arguments = self._fit_arguments(name, output)
            for stage in ("fit", "nuts"):
                remove_superseded(RESULTS / name, stage, self.plan.fit_key(name))
            say(f"Fitting {name}")
            inputs = {"finished": self.plan.nuts_files(name), "earlier": self.plan.earlier_fit(name)}
            self._fitters.run("fit.py", Path(log), **arguments, **inputs)
            write_receipt(output, [Path(output).with_suffix(".npz"), RESULTS / name / "draws.nc"])

    def report(self, name: str, output: str, log: str) -> None:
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

    def index(self, output: str, log: str) -> None:
        with self._failing_as("index"):
            self._publish_index({}, output, Path(log))
            write_receipt(output, OVERVIEW_FILES)

    def simulate(self, size: str, part: str, output: str, log: str) -> None:
        with self._failing_as("calibration"):
            self._fitters.run("simulate.py", Path(log), size=size, part=part, output=output)

    def summarise_study(self, size: str, parts: list[str], log: str) -> None:
        with self._failing_as("calibration"):
            arguments = {"style": self.plan.project.style, "today": self.plan.today}
            self._renderers.run("calibration_report.py", Path(log), size=size, parts=parts, **arguments)
            say(f"Wrote {report_files('calibration')[0]}")

    def targets(self) -> list[str]:
        """Snakemake's --report refuses a target that is missing, as those of a failed analysis are."""
        if (
            not any(argument.partition("=")[0] == "--report" for argument in sys.argv)
            or "--report-after-run" in sys.argv
        ):
            return self.plan.outputs
        return [output for output in self.plan.outputs if Path(output).exists()]

    def start(self) -> None:
        self._renderers.warm_up("report.py")

    def succeed(self) -> None:
        self._finish()
        if not Path(self.plan.index_file).exists():  # another target was asked for, so the verdicts may be old
            self._closing = None

    def fail(self) -> None:
        """Every report that is not up to date becomes a notice, whether or not its job had time to say why."""
        missing = [name for name, file in self.plan.report_files.items() if not Path(file).exists()]
        failures = {} if "calibration" in self._failures else {name: self._reason(name) for name in missing}
        if failures:
            with contextlib.suppress(ExplainedFailure), self._failing_as("index"):
                for name in failures:
                    remove_superseded(RESULTS / name, "report")
                self._publish_index(failures, None, RESULTS / "index-of-failures.log")
        self._failures |= failures
        self._finish()

    def _take_charge(self) -> None:
        names = self.plan.project.names
        for folder in (RESULTS, *(RESULTS / name for name in names)):
            if folder.is_file():
                sys.exit(f"{folder} is a file, where the run needs a folder. Move it away.")
        published = {str(path) for paths in (OVERVIEW_FILES, *map(report_files, names)) for path in paths}
        if asked := published & {*sys.argv}:  # Snakemake would call it up to date merely for existing
            sys.exit(f"{min(asked)} cannot be named as a target. Run without one; only what changed is redone.")
        forget_what_is_gone(self.plan)
        atexit.register(self._say_last)  # after Snakemake's own last words

    def _is_worth_logging(self, record: logging.LogRecord) -> bool:
        """`bayesbrief run` shows only Snakemake's problems, and its own words when there is nothing to do."""
        message = str(record.msg)
        if ExplainedFailure.__name__ in message:
            return False
        if not os.environ.get("BAYESBRIEF_QUIET"):
            return True
        if message == NOTHING_TO_BE_DONE_MSG and Path(self.plan.index_file).exists():
            self._closing = f"Everything is up to date.\n{closing_text({})}"
        is_explained = self._failures and any(words in message for words in SAYS_ONLY_THAT_A_JOB_FAILED)
        return record.levelno >= logging.WARNING and not is_explained

    def _finish(self) -> None:
        self._fitters.stop()
        self._renderers.stop()
        for thread in threading.enumerate():
            if isinstance(thread, threading.Timer):  # Snakemake's scheduler leaves one that delays the exit by a second
                thread.cancel()
        self._closing = closing_text(self._failures)

    def _say_last(self) -> None:
        if self._closing:
            say(self._closing)
        gc.freeze()  # spares the interpreter a last, slow sweep of Snakemake's objects

    def _fit_arguments(self, name: str, output: str) -> dict[str, Any]:
        source = self.plan.source(name)
        if self.plan.fit_key(name) not in output:  # a cluster job looks at the files again
            raise InputError("The data or the config changed during the run. The next run will pick that up.")
        return {
            "name": name,
            "analysis": self.plan.analysis(name),
            "files": source.files,
            "sha256": source.sha256,
            "output": output,
        }

    def _publish_index(self, failures: dict[str, str], output: str | None, log: Path) -> None:
        remove_superseded(RESULTS, "index")
        RESULTS.mkdir(exist_ok=True)
        project = self.plan.project
        retired = [name for name in published_names() if name not in project.names]
        arguments = {"project": project, "failures": failures, "retired": retired, "today": self.plan.today}
        self._renderers.run("index.py", log, output=output, **arguments)

    def _reason(self, name: str) -> str:
        if name in self._failures:
            return self._failures[name]
        analysis = self.plan.project.analyses.get(name)
        if analysis and analysis.prior.earlier and not Path(*self.plan.earlier_fit(name)).exists():
            return f"Its prior comes from '{analysis.prior.earlier}', which failed. Fix that analysis first."
        with contextlib.suppress(OSError):
            return self._failure_file(name).read_text(encoding="utf-8")
        return "Its job did not finish; it may have been stopped, or have run out of memory or time."

    @contextlib.contextmanager
    def _failing_as(self, name: str) -> Iterator[None]:
        is_analysis = name in self.plan.project.names
        if is_analysis:
            remove_superseded(RESULTS / name, "failure")
        try:
            yield
        except (InputError, JobError, OSError) as error:
            self._failures[name] = str(error)
            with contextlib.suppress(OSError):
                if is_analysis:
                    self._failure_file(name).write_text(str(error), encoding="utf-8")
            raise ExplainedFailure from None

    def _failure_file(self, name: str) -> Path:
        """Where a job on a cluster leaves its reason for the main process."""
        return RESULTS / name / f"failure-{self.plan.report_key(name)}.txt"
