import pandas as pd
import pytest
from support import advice, prepared, refusal

from bayesbrief.data.groups import baseline_first
from bayesbrief.results.data import Dropped


def test_blank_labels_are_counted_and_na_is_a_group(rng):
    frame = pd.DataFrame({"group": ["NA", "None", ""] * 6, "y": rng.normal(size=18)})
    ready = prepared(frame, baseline="None")[0]
    assert ready.setup.sample.labels == ("None", "NA") and ready.rows.dropped == [
        Dropped(cause="missing", column="group", n=6)
    ]


def test_a_stray_group_can_be_left_out_as_advised(rng):
    frame = pd.DataFrame({"group": ["A", "B"] * 9 + ["Other"], "y": rng.normal(size=19)})
    assert prepared(frame, **advice(refusal(frame))[0])[0].setup.sample.labels == ("A", "B")


@pytest.mark.parametrize(
    ("other", "baseline"),
    [
        ("non-standard", "standard"),
        ("non-standard", "standard care"),
        ("base dose", "placebo"),
        ("Arm no 2", "control"),
        ("No. 2", "old"),
        ("control plus drug", "ctrl"),
        ("after baseline", "pre_test"),
        ("drug", "no drug"),
    ],
)
def test_the_most_telling_label_is_the_baseline(other, baseline):
    assert baseline_first([other, baseline], None, None) == [baseline, other]
