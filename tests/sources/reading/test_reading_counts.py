"""No observation is dropped uncounted or counted twice."""

import numpy as np
import pytest

from bayesbrief.config.analysis import Analysis
from bayesbrief.errors import InputError
from bayesbrief.results.data import Dropped
from bayesbrief.sources.locate import hash_files
from bayesbrief.stages.load import read_files
from bayesbrief.stages.prepare import prepare


@pytest.fixture
def load(tmp_path):
    def load_texts(texts, **keys):
        paths = [tmp_path / f"day{number}.csv" for number in range(len(texts))]
        for text, path in zip(texts, paths, strict=True):
            path.write_text(text)
        analysis = Analysis(data="*.csv", **keys)
        return prepare(read_files(paths, hash_files(paths), analysis), analysis).rows

    return load_texts


@pytest.mark.parametrize(
    ("texts", "used", "dropped"),
    [
        (["A,B\nNA,1\n2,3\n,5\n4,7\nNA,2\n,8\n"], 8, [Dropped(cause="missing", column="A", n=3)]),
        (["A,B\n1,2\n3,4\n,5\n", "A,B\n6,7\n8,\n"], 8, []),
        (["A,B\n1,\n2,\n,3\n,5\n4,\n"], 5, []),
    ],
)
def test_missing_cells_of_group_columns_are_counted_but_padding_is_not(load, texts, used, dropped):
    rows = load(texts, group_columns=["A", "B"])
    assert (rows.used, rows.dropped) == (used, dropped)


TRIALS = {"outcome": "y", "group": "g", "trials": "n"}


def count_tables(trials):
    return [f"g,y,n,day\na,{n // 20},{n},{day}\nb,{n // 15},{n + 7},{day}\n" for day, n in enumerate(trials)]


def sampled_tables(trials):
    """Separate visitors, whose rates differ by chance."""
    events = np.random.default_rng(0).binomial(np.array(trials)[:, None], [0.05, 0.07])
    return [f"g,y,n\na,{a},{n}\nb,{b},{n}\n" for (a, b), n in zip(events, trials, strict=True)]


@pytest.mark.parametrize(
    ("texts", "keys"),
    [
        (count_tables([1000, 2100, 2900]), TRIALS),
        (count_tables([30000, 31000, 31200, 32900, 33000]), TRIALS),
        (count_tables([*range(1000, 7000, 1000), 5990, *range(7000, 12000, 1000)]), TRIALS),
        (count_tables([1000, 2100, 2900]), {"outcome": "y", "target": 0.1, "trials": "n"}),
        (
            [f"g,y,n\na,0,{90 * k}\na,1,{11 * k}\nb,0,{80 * k}\nb,1,{19 * k}\n" for k in (1, 2, 3)],
            {"outcome": "y", "group": "g", "row_count": "n"},
        ),
    ],
)
def test_running_totals_are_added_up_only_on_request(load, texts, keys):
    with pytest.raises(InputError, match=r"running totals.*`files: latest`"):
        load(texts, **keys)
    rows = sum(text.count("\n") - 1 for text in texts)
    assert load(texts, **keys, read={"allow_overlap": True}).used == rows


@pytest.mark.parametrize(
    "texts",
    [
        sampled_tables([300, 1000, 1050]),
        sampled_tables([1000, 1020, 1050, 1100]),
        count_tables(np.random.default_rng(0).integers(500, 1500, 30)),
        [f"g,y,n\na,{y},{n}\nb,{y + 3},{n}\n" for y, n in ((50, 1000), (40, 2000), (90, 3000))],
        [f"g,y,n\n{group},{n // 9},{n}\n" for group, n in zip("abc", (1000, 2000, 3000), strict=True)],
    ],
)
def test_separate_counts_are_added_up(load, texts):
    assert load(texts, **TRIALS).used == sum(text.count("\n") - 1 for text in texts)


def test_where_may_pick_one_export_of_running_totals(load):
    assert load(count_tables([1000, 2000, 3000]), **TRIALS, where={"day": "2"}).observations == 6007
