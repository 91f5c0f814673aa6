"""Data files as tables that DuckDB can query, read by the same reader as without a query."""

import glob
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from bayesbrief.errors import InputError, private
from bayesbrief.sources.locate import PARQUET_SUFFIXES, partition_of
from bayesbrief.sources.query.cells import Form, boxed, convention_in, converted, form_of
from bayesbrief.sources.query.request import Request
from bayesbrief.sources.query.statement import names_in, ranks
from bayesbrief.sources.reading.files import read_table
from bayesbrief.sources.reading.pieces import is_large, is_text_file, read_in_pieces, refuse_overlapping_openings
from bayesbrief.sources.reading.table import Suspect, Table, matching

_POSITION = "position in the data"
_TICKS_PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}


@dataclass
class View:
    select: str = ""
    files: list[Path] = field(default_factory=list)
    """All that DuckDB may open for it."""
    suspects: list[Suspect] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    """Why a column that looks like numbers or dates is text."""
    point_is_usual: bool = True
    empty_rows: int = 0

    def without(self, suspect: Suspect) -> str:
        return f"{self.select} where {identifier(_POSITION)} not in (select unnest({suspect.rows.tolist()}))"


def view_of_files(files: Sequence[Path], request: Request, spare: Path) -> View:
    """`spare` is an empty folder for working files."""
    hints = [*request.columns, *names_in(request.sql)]
    if all(file.suffix.lower() in PARQUET_SUFFIXES for file in files):
        view = _view_of_parquet(files)
        refuse_overlapping_openings(files, request.options, hints)
    elif is_large(files):
        refuse_overlapping_openings(files, request.options, hints)
        pieces = (piece for file in files for piece in read_in_pieces(file, request.options, hints))
        view = view_of_tables(pieces, request, spare, boxes_all=not all(map(is_text_file, files)))
    else:
        view = view_of_tables([read_table(files, request.options, hints, are_hints=True)], request, spare)
    return replace(view, files=[*view.files, *files])


def view_of_tables(pieces: Iterable[Table], request: Request, spare: Path, boxes_all: bool = False) -> View:
    """One piece at a time is in memory."""
    typed, rows = _Columns(request, boxes_all), 0
    view = View(doubts=typed.doubts)
    for piece in filter(len, pieces):
        view.suspects += [replace(each, rows=each.rows + rows) for each in piece.suspects]
        view.point_is_usual &= all(source.point_is_usual for source in piece.sources)
        view.empty_rows += piece.empty_rows
        columns = typed.of(piece)
        view.files.append(spare / f"{len(view.files)}.parquet")
        columns[_POSITION] = np.arange(rows, rows + len(piece))
        pq.write_table(pa.table(columns), view.files[-1], use_dictionary=False)
        rows += len(piece)
    if not rows:
        raise InputError("`data` has no rows.")
    view.select = f"select * exclude ({identifier(_POSITION)}) from {_scan(view.files)}"
    return view


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def pattern_for(file: Path) -> str:
    """DuckDB takes every path for a glob."""
    return glob.escape(str(file.resolve()))


def _literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _scan(files: Sequence[Path]) -> str:
    listed = ", ".join(_literal(pattern_for(file)) for file in files)
    return f"read_parquet([{listed}], union_by_name = true, hive_partitioning = false)"


class _Columns:
    """Gives each piece of a table the types, and the spellings of labels, that the first settled."""

    def __init__(self, request: Request, boxes_all: bool) -> None:
        self.doubts: list[str] = []
        self._request, self._boxes_all, self._named = request, boxes_all, names_in(request.sql)
        self._settled_by: dict[str, Table] = {}
        self._forms: dict[str, Form] = {}
        self._spellings: dict[str, dict[str, str]] = defaultdict(dict)

    def of(self, piece: Table) -> dict[str, pa.Array | pa.ChunkedArray]:
        return {
            name: self._typed(piece, name) if matching(name, self._named) else self._as_it_is(piece, name)
            for name in piece.cells
        }

    def _as_it_is(self, piece: Table, name: str) -> pa.Array | pa.ChunkedArray:
        mixes_locales = len({source.point_is_usual for source in piece.sources}) > 1
        needs_box = self._boxes_all or mixes_locales or piece.cells[name].stored is not None
        return boxed(piece, name) if needs_box else piece.cells[name].cells

    def _typed(self, piece: Table, name: str) -> pa.Array | pa.ChunkedArray:
        key, is_measured = name.casefold(), bool(matching(name, self._request.measured))
        if piece.cells[name].blank().all():  # says nothing about the type, and joins any
            return pa.nulls(len(piece))
        if is_new := self._forms.get(key, "untouched") == "untouched":
            self._forms[key] = form_of(piece, name, is_label=bool(matching(name, self._request.labels)))
            self._settled_by[key] = replace(piece, cells={name: piece.cells[name]})
        try:
            return converted(piece, name, self._forms[key], is_measured, self._spellings[key])
        except InputError as error:
            if not is_new and (options := convention_in(self._settled_by[key], name, self._forms[key])):
                return converted(replace(piece, options=options), name, self._forms[key], is_measured, {})
            if not is_new or ranks(self._request.sql, name):
                raise
            self._forms[key] = "text"  # which the query can still mend or pass on
            self.doubts.append(f"{private(repr(name), 'One column')} is text to the query. {error}")
            return self._typed(piece, name)


def _view_of_parquet(files: Sequence[Path]) -> View:
    """DuckDB reads these itself, and only the columns and row groups that the query needs."""
    partitions = {file: partition_of(file) for file in files}
    worded = {name for each in partitions.values() for name, text in each.items() if text and not _is_whole(text)}
    alike: dict[str, list[Path]] = {}
    for file in files:
        schema = _schema(file)
        seconds = [
            f"{identifier(each.name)} / {_TICKS_PER_SECOND[each.type.unit]} as {identifier(each.name)}"
            for each in schema
            if pa.types.is_duration(each.type)  # to DuckDB, a bare count of ticks
        ]
        added = [
            f"nullif({_literal(text)}, '')::{'varchar' if name in worded else 'bigint'} as {identifier(name)}"
            for name, text in partitions[file].items()
            if not matching(name, schema.names)
        ]
        own = f"* replace ({', '.join(seconds)})" if seconds else "*"
        alike.setdefault(", ".join([own, *added]), []).append(file)
    selects = (f"select {columns} from {_scan(each)}" for columns, each in alike.items())
    return View(" union all by name ".join(selects))


def _is_whole(text: str) -> bool:
    return text.isdecimal() and text == str(int(text)) and len(text) < 19


def _schema(file: Path) -> pa.Schema:
    try:
        return pq.read_schema(file)
    except pa.ArrowException, OSError:
        raise InputError(f"{file.name} is not a whole Parquet file. Export it again.") from None
