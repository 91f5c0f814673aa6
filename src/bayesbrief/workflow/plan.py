"""Which files a run must make.

Every output's name holds a hash of all that it depends on: data, settings, code and templates. So
"up to date" means "exists", whatever the timestamps say, and a failed job is never taken for done.
"""

import contextlib
import hashlib
import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from datetime import date
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path

from snakemake.utils import update_config

from bayesbrief.calibration.scenarios import PARTS
from bayesbrief.config.analysis import Analysis
from bayesbrief.config.project import RESERVED_NAMES, Project, ReportStyle, check_project
from bayesbrief.config.strict import RawSettings
from bayesbrief.config.yaml_text import read_yaml
from bayesbrief.errors import InputError
from bayesbrief.publish import history
from bayesbrief.publish.authorship import is_ours
from bayesbrief.publish.reports import REPORTS, read_published, report_files
from bayesbrief.resources import NUMERICAL_LIBRARIES, TEMPLATES
from bayesbrief.sources.locate import find_files, hash_files
from bayesbrief.sources.query.snapshots import Snapshots
from bayesbrief.workflow import nuts_jobs
from bayesbrief.workflow.stage_code import CALIBRATION_SCRIPTS, FIT_SCRIPTS, REPORT_SCRIPTS, code_of

CONFIG, RESULTS, STATE = Path("config.yaml"), Path("results"), Path(".snakemake")
LAST_NOTIFY = STATE / "bayesbrief-notify"


@dataclass(frozen=True)
class Source:
    files: list[Path]
    sha256: str


class Plan:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.today = date.today()
        self.snapshots = Snapshots(project.analyses.values())
        self._sources: dict[tuple[str, str], Source | str] = {}
        self._fit_keys: dict[str, str] = {}
        self._appearance = _appearance_key(project.style)

    def analysis(self, name: str) -> Analysis:
        if name not in self.project.analyses:
            raise InputError(self.project.errors.get(name, "It is not in the config."))
        return self.project.analyses[name]

    def source(self, name: str) -> Source:
        """Looked at once per run, so that every job means the same files."""
        analysis = self.analysis(name)
        if analysis.query:
            return Source(*self.snapshots.of(analysis))
        key = str(analysis.data), analysis.files
        if key not in self._sources:
            try:
                files = find_files(str(analysis.data), latest_only=analysis.files == "latest")
                self._sources[key] = Source(files, hash_files(files))
            except InputError as error:
                self._sources[key] = error.marked
        if isinstance(source := self._sources[key], str):
            raise InputError(source)
        return source

    def megabytes(self, name: str) -> float:
        try:
            return sum(file.stat().st_size for file in self.source(name).files) / 1e6
        except InputError, OSError:
            return 0

    def fit_key(self, name: str) -> str:
        if name not in self._fit_keys:
            try:
                analysis, source = self.analysis(name), self.source(name)
            except InputError as error:
                self._fit_keys[name] = _key(str(error))
            else:
                data = [file.name for file in source.files], source.sha256
                self._fit_keys[name] = _key(data, analysis.fit_settings, self.earlier_fit(name), _fit_code())
        return self._fit_keys[name]

    def reading_key(self, name: str) -> str | None:
        """The same for the outcomes that can share one reading of their files. A query runs once in any case."""
        analysis, source = self.analysis(name), self.source(name)
        if analysis.query or not self.project.experiment_of(name):
            return None
        return _key(source.files, source.sha256, analysis.read.model_dump())

    def report_key(self, name: str) -> str:
        if experiment := self.project.experiments.get(name):
            return _key(list(map(self.report_key, experiment.names)), asdict(experiment))
        analysis = self.project.analyses.get(name)
        # The data's age changes daily even when nothing else does.
        today = self.today if analysis and analysis.max_age_days is not None else None
        return _key(self.fit_key(name), analysis and analysis.stated, today, self._appearance)

    def fit_file(self, name: str) -> str:
        return f"{RESULTS}/{name}/fit-{self.fit_key(name)}.json"

    def fitted_for(self, name: str) -> list[str]:
        """The analyses whose fits a report job needs, and whose reports it writes."""
        experiment = self.project.experiments.get(name)
        return experiment.names if experiment else [name]

    def earlier_fit(self, name: str) -> list[str]:
        analysis = self.project.analyses.get(name)
        return [self.fit_file(analysis.prior.earlier)] if analysis and analysis.prior.earlier else []

    def nuts_files(self, name: str) -> list[str]:
        analysis = self.project.analyses.get(name)
        jobs = nuts_jobs.names(analysis) if analysis else []
        return [f"{RESULTS}/{name}/nuts-{self.fit_key(name)}-{job}.pickle" for job in jobs]

    @cached_property
    def report_files(self) -> dict[str, str]:
        """By job. An experiment's job writes its outcomes' reports too, since each quotes the decision."""
        names = [name for name in self.project.report_names if not self.project.experiment_of(name)]
        return {name: f"{RESULTS}/{name}/report-{self.report_key(name)}.pdf" for name in names}

    @cached_property
    def index_file(self) -> str:
        return f"{RESULTS}/index-{_key(self.report_files, self.blocked)}.html"

    @cached_property
    def blocked(self) -> dict[str, str]:
        """The analyses that Snakemake could not even start, each with the reason."""
        return {name: problem for name in self.project.report_names if (problem := self._obstacle(name))}

    @property
    def names_to_run(self) -> list[str]:
        return [name for name in self.project.names if name not in self.blocked]

    @property
    def reports_to_make(self) -> list[str]:
        return [file for name, file in self.report_files.items() if not self.blocked.keys() & self.fitted_for(name)]

    def is_fitted(self, name: str) -> bool:
        return name not in self.blocked and Path(self.fit_file(name)).exists()

    def is_done(self, name: str) -> bool:
        job = self.project.experiment_of(name) or name
        return all(map(self.is_fitted, self.fitted_for(job))) and Path(self.report_files[job]).exists()

    def _obstacle(self, name: str) -> str | None:
        analysis = self.project.analyses.get(name)
        earlier = analysis.prior.earlier if analysis else None
        needed = filter(None, (earlier, self.project.experiment_of(name)))
        return why_unwritable(RESULTS / name) or next(filter(None, map(self._obstacle, needed)), None)

    @property
    def outputs(self) -> list[str]:
        """With the intermediates, since Snakemake does not remake a missing one for its own sake."""
        return [*map(self.fit_file, self.names_to_run), *self.reports_to_make, self.index_file]

    def calibration_files(self, size: str) -> list[str]:
        code = _key(_fit_code(), hash_files(code_of(CALIBRATION_SCRIPTS)))
        return [f"{RESULTS}/calibration/{size}-{code}-{part}.json" for part in PARTS]


def load_plan(extra_files: Sequence[Path] = (), overrides: RawSettings | None = None) -> Plan:
    """Reads config.yaml with Snakemake's --configfile and --config laid over it."""
    content: RawSettings = {}
    try:
        needs_config = CONFIG.exists() or not (extra_files or overrides)
        for path in [CONFIG, *extra_files] if needs_config else extra_files:
            update_config(content, read_yaml(Path(path)))
        update_config(content, overrides or {})
        return Plan(check_project(content))
    except InputError as error:
        # No report can be brought up to date, so none may go on looking current.
        if names := published_names():
            notify = content["notify"] if isinstance(content.get("notify"), str) else _last_notify()
            return Plan(Project(errors=dict.fromkeys(names, error.marked), notify=notify))
        raise


def remember_notify(command: str | None) -> None:
    """For the day that the config cannot be read."""
    with contextlib.suppress(OSError):
        LAST_NOTIFY.touch(mode=0o600)  # the command may hold a token
        LAST_NOTIFY.write_text(command or "", encoding="utf-8")


def published_names(besides: Sequence[str] = ()) -> list[str]:
    """Reports that this workflow made, as against the analyst's files and those of `bayesbrief compare`."""
    names = {path.stem for path in REPORTS.glob("*.*")} - {*RESERVED_NAMES, *besides}
    ours = [name for name in sorted(names) if any(map(is_ours, report_files(name)))]
    return [name for name in ours if history.entries(name) or _is_notice(name)]


def why_unwritable(folder: Path) -> str | None:
    if os.path.isfile(folder):  # noqa: PTH113 (Path.is_file raises when a parent cannot be entered)
        return f"{folder} is a file, where the run needs a folder. Move it away."
    if os.access(folder, os.F_OK) and not os.access(folder, os.W_OK | os.X_OK):
        return f"Cannot write in {folder}; give this user the right to."
    return None


def _is_notice(name: str) -> bool:
    with contextlib.suppress(OSError, ValueError, LookupError):
        return is_ours(report_files(name)[-1]) and read_published(name).status == "failed"
    return False


def _last_notify() -> str | None:
    with contextlib.suppress(OSError, ValueError):
        return LAST_NOTIFY.read_text(encoding="utf-8")
    return None


def _appearance_key(style: ReportStyle) -> str:
    try:
        own = [path for path in (style.logo, style.templates) if path and path.exists()]
        code = _hash_folders([TEMPLATES, *code_of(REPORT_SCRIPTS), *own])
    except OSError as error:
        raise InputError(f"The logo or templates in `report` cannot be reached: {error.strerror}.") from None
    return _key(style.model_dump(), code, version("weasyprint"), version("matplotlib"))


@cache
def _fit_code() -> str:
    libraries = [version(name) for name in NUMERICAL_LIBRARIES]
    return _key(hash_files(code_of(FIT_SCRIPTS)), libraries)


def _hash_folders(paths: Iterable[Path]) -> str:
    files = [file for path in paths for file in ([path] if path.is_file() else sorted(path.rglob("*.*")))]
    return hash_files(file for file in files if file.suffix != ".pyc" and file.is_file())


def _key(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:16]
