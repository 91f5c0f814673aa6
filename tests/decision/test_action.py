"""From evidence to a nuance, an action and the featured comparison."""

from datetime import date

import pytest
from support import counts, fit_record, weighed

from bayesbrief.results.finding import Finding
from bayesbrief.results.fit import Evidence
from bayesbrief.stages.compare import compare

WITHHOLD = Finding(code="duplicated_rows", effect="withhold")


@pytest.fixture(scope="module")
def judged():
    fit, analysis = fit_record(counts((10, 20), (14, 20)), trials="n")

    def judge(main, average=None, prior_free=None, findings=(), is_choice=True, **settings):
        evidence = Evidence(
            main=weighed(*main), average=average and weighed(*average), prior_free=prior_free, medians=None
        )
        made_up = fit.changed(
            contrasts=[fit.contrasts[0].changed(evidence=evidence)],
            findings=list(findings),
            layout=fit.layout.changed(is_choice=is_choice),
        )
        stated = analysis.model_copy(update={"rope": "100 points", "better": "higher"} | settings)
        return compare("a", made_up, stated, date.today()).comparisons[0]

    return judge


@pytest.mark.parametrize(
    ("main", "others", "action"),
    [
        ((2, 3, 99), {}, "adopt"),
        ((0.5, 3, 99), {}, "adopt"),
        ((2, 3, 99), {"better": "lower"}, "keep"),
        ((-3, -0.5, 99), {}, "keep"),
        ((2, 3, 99), {"average": (-9, -1, 99)}, "trade_off"),
        ((-0.5, 0.5, 0.1), {}, "either"),
        ((0.1, 3, 3), {}, "wait"),
        ((-1, 3, 1), {}, "wait"),
        ((2, 3, 99), {"findings": [WITHHOLD]}, "fix_data"),
        ((2, 3, 99), {"findings": [Finding(code="allocation")]}, "fix_data"),
        ((2, 3, 99), {"findings": [Finding(code="allocation")], "ignore": ["allocation"]}, "adopt"),
        # Worse, but by less than matters on every interval; and then not on all of them.
        ((-0.6, -0.2, 99), {"prior_free": (-0.9, 2)}, "wait"),
        ((-0.6, -0.2, 99), {"prior_free": (None, 2)}, "keep"),
        ((-1.1, -0.2, 99), {"prior_free": (-0.9, 2), "hdi_prob": 0.5}, "keep"),
        ((2, 3, 99), {"better": None}, None),
        ((2, 3, 99), {"is_choice": False}, None),
    ],
)
def test_the_table_of_actions(judged, main, others, action):
    assert judged(main, **others).action == action


@pytest.mark.parametrize(
    ("main", "average", "expected"),
    [
        ((0.2, 0.6, 99), None, ("negligible", "inside_rope", 0, "real_but_tiny")),
        ((-0.5, 0.5, 0.2), (2, 9, 99), ("unsettled", "spans_zero", 0, "only_on_average")),
        ((-0.5, 0.5, 0.2), (2, 9, 4), ("unsettled", "spans_zero", 0, "perhaps_on_average")),
        ((-2, 2, 0.2), None, ("unsettled", "spans_zero", 0, "no_sign")),
        ((0.1, 2, 0.2), None, ("unsettled", "interval_only", 0, None)),
        ((-3, -0.1, 3), None, ("leaning", "weak", -1, None)),
        ((2, 3, 99), None, ("matters", "strong_beyond_rope", 1, None)),
    ],
)
def test_a_decision_names_its_rule_side_and_nuance(judged, main, average, expected):
    found = judged(main, average)
    assert (found.verdict, found.rule, found.side, found.nuance) == expected
