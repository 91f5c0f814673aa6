import pytest
from support import analysed, shared

from bayesbrief.report.words.explanations import disagreement
from bayesbrief.report.words.voice import Voice


@pytest.mark.parametrize(
    ("case", "words"),
    [
        ("hdi_vs_bf", "takes a difference for granted"),
        ("loo_vs_bf_small_n", "calls it a tie"),
        ("loo_vs_bf_null", "calls it a tie"),
    ],
)
def test_disagreement_is_explained(case, words):
    results = analysed(shared(f"traps/cases/{case}.csv")).typed
    assert words in disagreement(Voice(results), results.comparisons[0])
