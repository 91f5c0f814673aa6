import numpy as np
import pandas as pd
import pytest
from support import DATA, analysed, first, fitted


def test_filters_and_segments():
    keys = {"data": DATA / "synthetic_shop.csv", "outcome": "bought", "group": "page"}
    frame = pd.read_csv(keys["data"])
    kept = frame[(frame.device != "tablet") & (frame.date <= "2026-03-20") & (frame.help_clicks >= 1)]
    where = {"device": {"not": "Tablet"}, "date": {"max": "2026-03-20"}, "help_clicks": {"min": 1}}
    results = analysed(**keys, where=where, by="device").results
    assert [(each["reason"], each["n"]) for each in results["rows"]["dropped"]] == [
        ("left out by the filter", len(frame) - len(kept))
    ]
    assert {each["label"]: each["n"] for each in results["segments"]} == kept.device.value_counts().to_dict()
    assert not any("verdict" in each for each in results["segments"])
    phones = first(**keys, where=where | {"device": "phone"})
    assert results["segments"][1]["hdi"] == pytest.approx(phones["hdi"], abs=0.005)


def test_looks_follow_time_and_not_the_order_of_rows(leaning, rng):
    frame = leaning.assign(date=(np.datetime64("2026-05-01") + np.tile(np.arange(40), 2)).astype(str))
    assert analysed(frame).results["looks"] == []
    results = analysed(frame.sample(frac=1, random_state=1), order_by="date").results
    assert [look["n"] for look in results["looks"]] == list(range(10, 81, 10))
    halfway = fitted(frame[frame.date <= results["looks"][3]["until"]]).evidence().main.log_bf10
    assert results["looks"][3]["log_bf10"] == pytest.approx(halfway, abs=0.05)
    assert (
        results["looks"][-1]["hdi"] == results["comparisons"][0]["hdi"] and results["data"]["runs_to"] == "2026-06-09"
    )
