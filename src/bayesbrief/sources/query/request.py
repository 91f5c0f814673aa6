"""A query, with what the analyses that share it expect of its columns."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bayesbrief.config.analysis import Analysis
from bayesbrief.config.read_options import ReadOptions
from bayesbrief.errors import InputError
from bayesbrief.sources.locate import find_files
from bayesbrief.sources.query.statement import names_in, single_select, texts_in

DEFAULT_TABLE = "data"


def key_of(analysis: Analysis) -> str:
    """Equal for analyses that can share one run of their query. The URL goes in as written, placeholders and all."""
    source = analysis.model_dump(mode="json", include={"data", "files", "read", "query", "database"})
    return hashlib.sha256(json.dumps(source, sort_keys=True).encode()).hexdigest()[:16]


@dataclass(frozen=True, repr=False)
class Request:
    sql: str
    database: str | None
    data: dict[str, str]
    """Each table's file or glob."""
    latest_only: bool
    options: ReadOptions
    seconds: float
    columns: list[str]
    labels: list[str]
    """Columns whose spelling matters, since their values name groups, segments, subjects or answers."""
    measured: list[str]
    """Columns in which a cell merged over several rows counts once."""

    @classmethod
    def shared_by(cls, analyses: Sequence[Analysis]) -> Request:
        first = analyses[0]
        measured = ([*each.outcome_columns, each.trials, each.row_count] for each in analyses)
        return cls(
            sql=single_select(first.query or ""),
            database=first.database,
            data=first.data if isinstance(first.data, dict) else {DEFAULT_TABLE: first.data},
            latest_only=first.files == "latest",
            options=first.read,
            seconds=max(each.query_timeout for each in analyses),
            columns=sorted({name for each in analyses for name in each.columns}),
            labels=sorted({name for each in analyses for name in _label_columns(each) if name}),
            measured=sorted({name for names in measured for name in names if name}),
        )

    def tables(self) -> dict[str, list[Path]]:
        """The files of each table that the query names. One file also goes by its path, its name and its stem."""
        tables = {name.casefold(): find_files(pattern, self.latest_only) for name, pattern in self.data.items()}
        singly: dict[str, list[Path]] = {}
        for file in dict.fromkeys(file for files in tables.values() for file in files):
            for name in {str(file), f"./{file}", file.name, file.name.partition(".")[0]}:
                singly.setdefault(name.casefold(), []).append(file)
        offered = {name: files for name, files in singly.items() if len(files) == 1} | tables
        words = {*names_in(self.sql), *(text for text in texts_in(self.sql) if "." in text)}
        if named := {name: files for name, files in offered.items() if name in words}:
            return named
        listed = " or ".join(f"`{name}`" for name in self.data)
        raise InputError(f"`query` reads none of the files in `data`, and it sees no others. Select from {listed}.")


def _label_columns(analysis: Analysis) -> list[str | None]:
    has_answers = analysis.levels or (analysis.event and not analysis.status)
    return [
        analysis.group,
        analysis.by,
        analysis.subject,
        analysis.status,
        analysis.visit.column if analysis.visit else None,
        *analysis.categories,
        *analysis.cluster_columns,
        *(analysis.outcome_columns if has_answers else []),
    ]
