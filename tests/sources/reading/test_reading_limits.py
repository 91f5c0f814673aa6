import pandas as pd
import pytest

from bayesbrief.config.read_options import ReadOptions
from bayesbrief.errors import InputError
from bayesbrief.sources.reading import files, limits, read_table

FRAME = pd.DataFrame({"group": ["a", "b"] * 30, "y": range(60)})
WRITERS = {
    "csv": lambda path: FRAME.to_csv(path, index=False),
    "txt": lambda path: FRAME.to_csv(path, index=False, lineterminator="\r"),
    "csv.gz": lambda path: FRAME.to_csv(path, index=False),
    "jsonl": lambda path: FRAME.to_json(path, orient="records", lines=True),
    "parquet": FRAME.to_parquet,
}


@pytest.mark.parametrize("suffix", WRITERS)
def test_rows_are_counted_over_all_files_before_any_is_parsed(suffix, tmp_path, monkeypatch):
    paths = [tmp_path / f"{name}.{suffix}" for name in "ab"]
    for path in paths:
        WRITERS[suffix](path)
    options = ReadOptions(allow_overlap=True)
    monkeypatch.setattr(limits, "MOST_ROWS", 120)
    assert len(read_table(paths, options, ["y"])) == 120
    monkeypatch.setattr(limits, "MOST_ROWS", 119)
    monkeypatch.setattr(files, "_parse", None)
    with pytest.raises(InputError, match="at least 120 rows; the limit is 119"):
        read_table(paths, options, ["y"])
