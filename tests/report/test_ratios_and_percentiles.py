"""Page one for amounts on a log scale and for percentiles."""

import re

import numpy as np
import pandas as pd
import pytest
from support import advice, analysed, printed_page_one, two_groups

from bayesbrief.report.figures.log_axis import log_ticks


def numbers_in(text):
    return [float(each) for each in re.findall(r"\d+(?:\.\d+)?", text.replace("(95% chance)", ""))]


@pytest.mark.parametrize(
    ("ratio", "words", "as_said"),
    [
        (3, "times as high", lambda r: r),
        (1.4, "% higher", lambda r: 100 * (r - 1)),
        (0.4, "% lower", lambda r: 100 * (1 - r)),
    ],
)
def test_the_headline_gives_the_ratio_and_its_range(rng, ratio, words, as_said):
    result = analysed(two_groups(*rng.lognormal([[0], [np.log(ratio)]], 0.4, (2, 60))), kind="positive")
    found = result.results["comparisons"][0]["ratio"]
    expected = [as_said(found["estimate"]), *sorted(map(as_said, found["hdi"]))]
    estimate, own, other, *ends = numbers_in(result.headline)
    assert words in result.headline and [estimate, *ends] == pytest.approx(expected, rel=0.04)
    assert own / other == pytest.approx(found["estimate"], rel=0.04)


def test_a_slope_is_a_ratio_for_each_step(rng):
    x = rng.uniform(0, 50_000, 200)
    result = analysed(
        pd.DataFrame({"x": x, "y": rng.lognormal(x / 10_000 * np.log(1.2), 0.1)}), kind="positive", predictor="x"
    )
    assert re.search(r"each increase of 10,000 .* about (19|20)(\.\d)?% higher", result.headline)


def test_too_few_beyond_gives_advice_and_no_numbers(rng):
    result = analysed(two_groups(*rng.lognormal(0, 1, (2, 60))), focus="p95")
    assert result.verdict == "withheld" and advice(result.headline) == [{"focus": "p80"}]
    assert result.results["comparisons"][0]["estimate"] is None and "level" not in result.results["groups"][0]
    assert "too few to place the 95th percentile" in printed_page_one(result)


def test_the_models_of_a_percentile_are_found_to_fit(rng):
    result = analysed(two_groups(*rng.lognormal([[0], [0.5]], 1, (2, 800))), focus="p92")
    assert "92nd percentile" in result.headline and not result.results["fit_check"]["misses"]


@pytest.mark.parametrize(("low", "high"), [(99, 101), (18, 130), (0.002, 7), (1, 1e7)])
def test_a_log_axis_has_a_few_ticks_that_say_where_they_are(low, high):
    ticks = log_ticks((np.log10(low), np.log10(high)))
    assert 2 <= len(ticks) <= 5
    assert [float(text.replace(",", "")) for text in ticks.values()] == pytest.approx(10 ** np.array(list(ticks)))
