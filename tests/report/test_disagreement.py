import numpy as np
import pytest
from support import analysed, shared, two_groups

from bayesbrief.report.words.explanations import disagreement
from bayesbrief.report.words.voice import Voice


@pytest.mark.parametrize(
    ("case", "words"),
    [
        ("hdi_vs_bf", "takes a difference for granted"),
        ("loo_vs_bf_small_n", "calls it a tie"),
    ],
)
def test_disagreement_is_explained(case, words):
    results = analysed(shared(f"traps/cases/{case}.csv")).typed
    assert words in disagreement(Voice(results), results.comparisons[0])


def test_a_tie_on_prediction_is_explained_beside_odds_for_no_difference():
    values = np.random.default_rng(0).normal(size=200)
    results = analysed(two_groups(values, values[::-1] + 0.05)).typed
    assert results.comparisons[0].log_bf10 < np.log(1 / 3)
    assert "calls it a tie" in disagreement(Voice(results), results.comparisons[0])
