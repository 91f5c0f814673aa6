import pytest
from scipy import stats
from support import analysed, two_groups

from bayesbrief.report.words.explanations import fit_sentence
from bayesbrief.report.words.voice import Voice


def test_predictive_check_tells_a_good_fit_from_a_bad_one(rng):
    good, skewed = (analysed(two_groups(*draw(size=(2, 300)))).typed for draw in (rng.normal, rng.lognormal))
    assert good.checks.predictive[0].posterior == pytest.approx(stats.norm.ppf([0.05, 0.25, 0.5, 0.75, 0.95]), abs=0.25)
    assert "look like" in fit_sentence(Voice(good)) and "does not reproduce" in fit_sentence(Voice(skewed))
