"""The data of several analyses, for the Python call. Each file is read, and each query run, once."""

import hashlib
from collections.abc import Sequence

import pandas as pd

from bayesbrief.config.analysis import Analysis
from bayesbrief.results.data import DataSource
from bayesbrief.sources.locate import find_files, hash_files
from bayesbrief.sources.reading import table_from_frame
from bayesbrief.sources.reading.files import Parsed
from bayesbrief.stages.load import describe_data, load_shared_query, load_table, read_files
from bayesbrief.stages.prepare import Prepared, prepare

type Loaded = tuple[Prepared, DataSource]


def load_together(analyses: Sequence[Analysis], frame: pd.DataFrame | None) -> list[Loaded]:
    """All before any fit, so that a mistake in the last shows at once. `frame` stands in for the files of `data`."""
    sharing: dict[str, list[int]] = {}
    for index, analysis in enumerate(analyses):
        source = analysis.model_dump_json(include={"data", "files", "read", "query", "database"})
        sharing.setdefault(source, []).append(index)
    loaded: dict[int, Loaded] = {}
    for indices in sharing.values():
        loaded.update(zip(indices, _from_one_source([analyses[index] for index in indices], frame), strict=True))
    return [loaded[index] for index in range(len(analyses))]


def _from_one_source(analyses: Sequence[Analysis], frame: pd.DataFrame | None) -> list[Loaded]:
    first = analyses[0]
    if first.query:
        return load_shared_query(analyses, frame)
    if frame is not None:
        return [_from_frame(frame, analysis) for analysis in analyses]
    files = find_files(str(first.data), latest_only=first.files == "latest")
    sha256 = hash_files(files)
    parsed: Parsed = {}
    return [load_table(read_files(files, sha256, each, parsed), files, sha256, each) for each in analyses]


def _from_frame(frame: pd.DataFrame, analysis: Analysis) -> Loaded:
    table = table_from_frame(frame, analysis.read, analysis.columns)
    prepared = prepare(table, analysis)
    content = b"".join(table.hashes(column, "data").tobytes() for column in analysis.columns)
    return prepared, describe_data(prepared, ["data frame"], hashlib.sha256(content).hexdigest(), None)
