import re

import pandas as pd
import pytest
from support import analysed, counts


def test_a_slope_is_quoted_for_a_step_that_suits_the_predictor(rng):
    income = rng.uniform(20_000, 100_000, 200)
    result = analysed(pd.DataFrame({"x": income, "y": 1e-4 * income + rng.normal(0, 0.5, 200)}), predictor="x")
    slope = result.results["comparisons"][0]["estimate"]
    quoted = re.search(r"increase of 10,000 in .* a rise of about ([\d.]+) in", result.headline)
    assert float(quoted[1]) == pytest.approx(10_000 * slope, abs=0.005) and slope == pytest.approx(1e-4, rel=0.1)


def test_one_letter_labels_are_drawn_whole():
    svg = analysed(counts((10, 100), (20, 100)), trials="n").brief.figures["data"].svg
    assert ">A<" in svg and ">B<" in svg and "…" not in svg
