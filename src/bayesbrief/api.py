"""One analysis from Python, through the same stages as the workflow."""

import html
import json
import os
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
import xarray as xr

from bayesbrief import import_order, progress  # noqa: F401
from bayesbrief.config.messages import validate
from bayesbrief.config.project import ReportStyle, check_one
from bayesbrief.config.strict import RawSettings
from bayesbrief.decision.experiment import Analysed
from bayesbrief.errors import InputError
from bayesbrief.publish.atomic import write_atomically
from bayesbrief.report.words.experiment import cautions, told_of
from bayesbrief.results.analysis import Results
from bayesbrief.results.experiment import ExperimentResults
from bayesbrief.sources.reading.column import cell_text
from bayesbrief.stages.assemble import assemble
from bayesbrief.stages.experiment import decide_experiment
from bayesbrief.stages.fit import fit_analysis
from bayesbrief.stages.load_together import load_together

if TYPE_CHECKING:
    from bayesbrief.report.brief import Brief
    from bayesbrief.report.pages import Document


class _Report(ABC):
    typed: Results | ExperimentResults

    @property
    @abstractmethod
    def document(self) -> Document: ...

    @cached_property
    def results(self) -> dict[str, Any]:
        """Everything that reports/NAME.json would hold, as a plain dictionary."""
        return json.loads(self.typed.model_dump_json())

    @property
    def verdict(self) -> str:
        return self.typed.verdict

    @property
    def headline(self) -> str:
        return self.typed.headline

    def to_pdf(self, path: str | Path) -> Path:
        write_atomically(Path(path), self.document.pdf)
        return Path(path)

    def to_html(self, path: str | Path) -> Path:
        write_atomically(Path(path), self.document.html.encode())
        return Path(path)

    def _repr_html_(self) -> str:
        """In a frame, so that the report's styles do not spill into the notebook."""
        # Without a base of its own, a link within the page would load the notebook into the frame.
        page = html.escape(self.document.html.replace("<head>", '<head><base href="about:srcdoc">', 1))
        return (
            f'<iframe title="bayesbrief report" srcdoc="{page}" style="width: 100%; height: 50rem; border: 0"></iframe>'
        )


@dataclass(frozen=True, repr=False)
class Result(_Report):
    typed: Results
    draws: xr.DataTree
    """Posterior draws, ready for ArviZ."""
    style: ReportStyle

    @property
    def models(self) -> pd.DataFrame:
        return pd.DataFrame(self.results["models"]).drop(columns=["priors", "diagnostics"]).set_index("name")

    @cached_property
    def brief(self) -> Brief:
        from bayesbrief.report.brief import render_brief  # numbers alone need neither matplotlib nor Pango

        return render_brief(self.typed, self.style)

    @property
    def document(self) -> Document:
        return self.brief.document

    def __repr__(self) -> str:
        alarms = [alarm.message for alarm in self.typed.cautions]
        return "\n".join([f"{self.verdict}: {self.headline}", *alarms])


@dataclass(frozen=True, repr=False)
class Decision(_Report):
    """Of an analysis with `outcomes`."""

    typed: ExperimentResults
    outcomes: dict[str, Result]
    """By column."""
    style: ReportStyle

    @property
    def action(self) -> str | None:
        return self.typed.decision.action

    @cached_property
    def document(self) -> Document:
        from bayesbrief.report.experiment import render_decision

        return render_decision(self.typed, self._by_name, self.style)

    @property
    def _by_name(self) -> dict[str, Results]:
        return {each.typed.name: each.typed for each in self.outcomes.values()}

    def __repr__(self) -> str:
        alarms = cautions(told_of(self.typed, self.typed.leading, self._by_name))
        return "\n".join([f"{self.action or 'no action'}: {self.headline}", *alarms])


def compare(
    data: pd.DataFrame | pd.Series | Mapping[str, Any] | str | Path | None = None,
    name: str = "analysis",
    report: RawSettings | None = None,
    **keys: Any,
) -> Result | Decision:
    """Run one analysis on a data frame, a dict of columns, a file, or with `database` and `query` on none of them.

    `keys` and `report` are as in config.yaml. With `outcomes`, it returns their `Decision`.

    Raises InputError, with the fix in its message, when the settings or the data cannot be used.
    """
    frame = None if data is None or _names_files(data) else _as_frame(data)
    keys["data"] = data if frame is None else "data frame"
    settings = {key: _as_written(value) for key, value in keys.items() if value is not None}
    style, today = validate(ReportStyle, report or {}), date.today()
    project = check_one(name, settings)
    if any(analysis.prior.earlier for analysis in project.analyses.values()):
        raise InputError("`prior.from` links several analyses, so it needs a config and the workflow.")

    analysed, draws = {}, {}
    with progress.shown(name), progress.stage("reading the data"):
        loaded = load_together(list(project.analyses.values()), frame)
    for (key, analysis), (prepared, description) in zip(project.analyses.items(), loaded, strict=True):
        with progress.shown(key):
            fitted = fit_analysis(prepared, description, analysis)
        results = assemble(key, fitted.record, prepared.fingerprint, analysis, style.show_values, today)
        analysed[key], draws[key] = Analysed(fitted.record, analysis, results), fitted.draws
    if not project.experiments:
        return Result(analysed[name].results, draws[name], style)
    ((name, experiment),) = project.experiments.items()
    decision, quoting = decide_experiment(name, experiment, analysed, {}, today)
    outcomes = {each.column: Result(quoting[each.name], draws[each.name], style) for each in experiment.outcomes}
    return Decision(decision, outcomes, style)


def _as_written(value: Any) -> Any:
    """Python's values as the text that a config would hold, spelt as the same value in a cell is."""
    if isinstance(value, Mapping):
        return {cell_text(key): _as_written(item) for key, item in value.items()}
    if pd.api.types.is_list_like(value):
        return [_as_written(item) for item in value]
    return None if value is None else cell_text(value)


def _names_files(data: Any) -> bool:
    """A path, or a path for each table of a query."""
    paths = list(data.values()) if isinstance(data, Mapping) else [data]
    return bool(paths) and all(isinstance(path, str | os.PathLike) for path in paths)


def _as_frame(data: Any) -> pd.DataFrame:
    try:
        return pd.DataFrame(data)
    except (TypeError, ValueError) as error:
        raise InputError(f"`data` must be a data frame, a dict of equally long columns or a path ({error}).") from None
