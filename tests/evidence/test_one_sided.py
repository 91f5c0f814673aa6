import independent
import pytest
from scipy import special, stats
from support import analysed, two_groups


@pytest.mark.parametrize("shift", [0.15, -2.5])
def test_one_sided_factors_match_quadrature_and_average_to_the_two_sided(rng, shift):
    noise = stats.zscore(rng.normal(size=(2, 20)), axis=1)
    frame = two_groups(noise[0], noise[1] + shift)
    results = {side: analysed(frame, hypothesis=side).results for side in ("higher", "lower")}
    higher, lower = (each["comparisons"][0] for each in results.values())
    sides = [each["one_sided"]["log_bf10"] for each in (higher, lower)]
    assert special.logsumexp(sides, b=0.5) == pytest.approx(higher["log_bf10"], abs=0.01)
    assert higher["hdi"] == lower["hdi"]
    expected = independent.two_sample_jzs(noise[0], noise[1] + shift, low=0)
    assert results["higher"]["classical"]["jzs_one_sided_log_bf10"] == pytest.approx(expected, abs=0.002)
    assert sides[0] == pytest.approx(expected, abs=0.5), "near the Normal pair's, since these data are Normal"
