"""One analysis from Python, through the same stages as the workflow."""

import hashlib
import html
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
import xarray as xr

from bayesbrief.config.analysis import Analysis
from bayesbrief.config.messages import validate
from bayesbrief.config.project import ReportStyle
from bayesbrief.config.strict import RawSettings
from bayesbrief.errors import InputError
from bayesbrief.publish.atomic import write_atomically
from bayesbrief.results.analysis import Results
from bayesbrief.results.data import DataSource
from bayesbrief.sources.locate import find_files, hash_files
from bayesbrief.sources.reading import table_from_frame
from bayesbrief.sources.reading.column import cell_text
from bayesbrief.stages.assemble import assemble
from bayesbrief.stages.fit import fit_analysis
from bayesbrief.stages.load import describe_data, load_files, load_query
from bayesbrief.stages.prepare import Prepared, prepare

if TYPE_CHECKING:
    from bayesbrief.report.brief import Brief


@dataclass(frozen=True, repr=False)
class Result:
    typed: Results
    draws: xr.DataTree
    """Posterior draws, ready for ArviZ."""
    style: ReportStyle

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

    @property
    def models(self) -> pd.DataFrame:
        return pd.DataFrame(self.results["models"]).drop(columns=["priors", "diagnostics"]).set_index("name")

    @cached_property
    def brief(self) -> "Brief":
        from bayesbrief.report.brief import render_brief  # numbers alone need neither matplotlib nor Pango

        return render_brief(self.typed, self.style)

    def to_pdf(self, path: str | Path) -> Path:
        write_atomically(Path(path), self.brief.document.pdf)
        return Path(path)

    def to_html(self, path: str | Path) -> Path:
        write_atomically(Path(path), self.brief.document.html.encode())
        return Path(path)

    def __repr__(self) -> str:
        alarms = [alarm.message for alarm in self.typed.cautions]
        return "\n".join([f"{self.verdict}: {self.headline}", *alarms])

    def _repr_html_(self) -> str:
        """In a frame, so that the report's styles do not spill into the notebook."""
        page = html.escape(self.brief.document.html)
        return (
            f'<iframe title="bayesbrief report" srcdoc="{page}" style="width: 100%; height: 50rem; border: 0"></iframe>'
        )


def compare(
    data: pd.DataFrame | pd.Series | Mapping[str, Any] | str | Path | None = None,
    name: str = "analysis",
    report: RawSettings | None = None,
    **keys: Any,
) -> Result:
    """Run one analysis on a data frame, a dict of columns, a file, or with `database` and `query` on none of them.

    `keys` and `report` are as in config.yaml.

    Raises InputError, with the fix in its message, when the settings or the data cannot be used.
    """
    frame = None if data is None or _names_files(data) else _as_frame(data)
    keys["data"] = data if frame is None else "data frame"
    analysis = validate(Analysis, {key: _as_written(value) for key, value in keys.items() if value is not None})
    style = validate(ReportStyle, report or {})
    if analysis.outcomes or analysis.prior.earlier:
        raise InputError("`outcomes` and `prior.from` link several analyses, so they need a config and the workflow.")
    if analysis.query:
        prepared, description = load_query(analysis, frame)
    else:
        prepared, description = _from_files(analysis) if frame is None else _from_frame(frame, analysis)
    fitted = fit_analysis(prepared, description, analysis)
    results = assemble(name, fitted.record, prepared.fingerprint, analysis, style.show_values, date.today())
    return Result(results, fitted.draws, style)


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


def _from_frame(frame: pd.DataFrame, analysis: Analysis) -> tuple[Prepared, DataSource]:
    table = table_from_frame(frame, analysis.read, analysis.columns)
    prepared = prepare(table, analysis)
    content = b"".join(table.hashes(column, "data").tobytes() for column in analysis.columns)
    return prepared, describe_data(prepared, ["data frame"], hashlib.sha256(content).hexdigest(), None)


def _from_files(analysis: Analysis) -> tuple[Prepared, DataSource]:
    files = find_files(str(analysis.data), latest_only=analysis.files == "latest")
    return load_files(files, hash_files(files), analysis)
