"""The comparison that page one leads with is the one that the later pages test."""

import pandas as pd
import pytest
from support import analysed, counts, work_done

# B is far worse than A, and C is clearly better.
ARMS = counts((100, 400), (30, 400), (160, 400))


@pytest.mark.parametrize(("better", "group"), [(None, "B"), ("lower", "B"), ("higher", "C")])
def test_the_later_pages_follow_page_one(better, group):
    results = analysed(ARMS, trials="n", better=better).typed
    featured = results.comparisons[results.featured]
    (as_used,) = (each for each in results.sensitivity.prior_widths if each.factor == 1)
    assert (featured.group, results.lead) == (group, results.featured)
    assert as_used.estimate == pytest.approx(featured.estimate, abs=0.005)
    assert [each.label for each in results.checks.predictive] == ["A", group]


def test_a_problem_with_the_data_does_not_change_which_is_featured(rng):
    frame = pd.DataFrame({"group": list("ABC") * 30, "y": rng.normal([0, -4, 1.5] * 30)})
    results = analysed(pd.concat([frame, frame]), better="higher").typed
    assert results.verdict == "withheld" and results.featured == results.lead == 1


def test_new_standards_refit_only_when_another_comparison_is_featured(study):
    study.save("d.csv", ARMS)
    keys = {"data": "d.csv", "outcome": "y", "trials": "n", "group": "group"}
    for standards, fits, featured in (
        ({}, {"a"}, 0),
        ({"better": "lower", "rope": "1 point", "hdi_prob": 0.9}, set(), 0),
        ({"better": "higher"}, {"a"}, 1),
    ):
        study.configure({"a": keys | standards})
        assert work_done(study.run()) == (fits, {"a"})
        assert study.results("a")["featured"] == study.results("a")["lead"] == featured
    assert work_done(study.run()) == (set(), set())
