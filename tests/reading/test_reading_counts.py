"""No observation is dropped uncounted or counted twice."""

import pytest

from bayesbrief.config.analysis import Analysis
from bayesbrief.data.sources import hash_files
from bayesbrief.stages.load import load_files


@pytest.fixture
def load(tmp_path):
    def load_texts(texts, **keys):
        paths = [tmp_path / f"day{number}.csv" for number in range(len(texts))]
        for text, path in zip(texts, paths, strict=True):
            path.write_text(text)
        return load_files(paths, hash_files(paths), Analysis(data="*.csv", **keys))[0].rows

    return load_texts


@pytest.mark.parametrize(
    ("texts", "used", "dropped"),
    [
        (["A,B\nNA,1\n2,3\n,5\n4,7\nNA,2\n,8\n"], 8, [{"reason": "no value for A", "n": 3}]),
        (["A,B\n1,2\n3,4\n,5\n", "A,B\n6,7\n8,\n"], 8, []),
        (["A,B\n1,\n2,\n,3\n,5\n4,\n"], 5, []),
    ],
)
def test_missing_cells_of_group_columns_are_counted_but_padding_is_not(load, texts, used, dropped):
    rows = load(texts, group_columns=["A", "B"])
    assert (rows["used"], rows["dropped"]) == (used, dropped)
