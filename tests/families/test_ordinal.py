import json

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from scipy import special, stats
from support import (
    advice,
    analysed,
    classical,
    difference,
    fitted,
    log_mls,
    prepared,
    printed_page_one,
    refusal,
    shared,
    two_groups,
)

from bayesbrief import InputError
from bayesbrief.errors import forwardable
from bayesbrief.families.ordinal.bands import Bands
from bayesbrief.inference.posterior import Posterior
from bayesbrief.results.verdict import LOG_STRONG

WORDS = ["None", "Some", "Marked"]


def answers(*groups, levels=None):
    """From each group's count of each answer."""
    scale = levels or range(1, len(groups[0]) + 1)
    parts = [pd.DataFrame({"group": "ABCD"[i], "y": np.repeat(scale, counts)}) for i, counts in enumerate(groups)]
    return pd.concat(parts, ignore_index=True)


def facts(frame, earlier=None, **keys):
    setup = prepared(frame, earlier, **keys)[0].setup
    return setup.family.facts(setup)


def shown(comparison):
    return comparison.setup.family.findings(comparison.setup, comparison.ensemble)


def test_evidence_and_estimate_match_quadrature():
    counts = np.array([[14, 9, 7], [6, 10, 14]])
    grids = np.linspace(-2.5, 1.5, 45), np.linspace(-2, 2, 45), np.linspace(-3, 4, 57), np.linspace(-3, 3, 49)
    common, log_gap, effect, stretch = np.meshgrid(*grids, indexing="ij", sparse=True)

    def mass(values, sd):
        return stats.norm.pdf(values, 0, sd) * np.ptp(values) / (values.size - 1)

    def joint(has_effect, has_stretch):
        density = mass(common, 2.5) * mass(log_gap, 1)
        density = density * (mass(effect, 1) if has_effect else 1) * (mass(stretch, 0.6) if has_stretch else 1)
        tops = []
        for side, (low, middle, high) in zip((-0.5, 0.5), counts, strict=True):
            log_odds = common + (side * effect if has_effect else 0)
            gap = np.exp(log_gap + (side * stretch if has_stretch else 0))
            top, not_lowest = special.expit(log_odds), special.expit(log_odds + gap)
            density = density * (1 - not_lowest) ** low * (not_lowest - top) ** middle * top**high
            tops.append(top)
        return density, tops[1] - tops[0]

    models = [joint(has_effect, has_stretch) for has_stretch in (False, True) for has_effect in (False, True)]
    comparison = fitted(answers(*counts, levels=WORDS), levels=WORDS, at_least="Marked")
    assert log_mls(comparison) == pytest.approx([np.log(density.sum()) for density, _ in models], abs=0.01)
    mean = sum((density * gap).sum() for density, gap in models[1::2]) / sum(each.sum() for each, _ in models[1::2])
    draws, weights = comparison.estimating.draws(comparison.estimating.models.units.difference)
    assert draws @ weights == pytest.approx(mean, abs=0.002)


@pytest.mark.parametrize(
    ("study", "reference", "keys"),
    [
        ("arthritis", 0, {"outcome": "Improved", "group": "Treatment", "levels": WORDS}),
        ("arthritis", 1, {"outcome": "Improved", "group": "Treatment", "levels": WORDS, "covariates": ["Sex", "Age"]}),
        ("wine", 0, {"outcome": "rating", "group": "temp", "covariates": "contact", "baseline": "cold"}),
        ("wine", 1, {"outcome": "rating", "group": "contact", "covariates": "temp", "baseline": "no"}),
        (
            "lanza",
            0,
            {"outcome": "classification", "group": "treatment", "covariates": "study", "baseline": "Misoprostol"},
        ),
    ],
)
def test_the_odds_ratio_is_close_to_that_of_clm(study, reference, keys):
    expected = json.loads(shared("reference/studies/expected.json").read_text())
    expected = expected.get("studies", expected)[study]["references"][reference]
    comparison = fitted(shared(f"reference/studies/{study}.csv"), kind="ordinal", **keys)
    ratio = comparison.setup.family.ratio(comparison.setup, comparison.estimating)
    posterior = Posterior.from_stored(ratio.log_posterior)
    assert -1.5 < (posterior.median - expected["link_estimate"]) / expected["link_se"] < 0.6
    assert 0.75 < np.ptp(posterior.hdi(0.95)) / (2 * 1.96 * expected["link_se"]) < 1.35


def test_two_answers_give_the_yes_or_no_analysis():
    frame = answers([30, 12], [20, 25])
    assert log_mls(fitted(frame, kind="ordinal")) == pytest.approx(log_mls(fitted(frame)), abs=0.005)


POLARISED = answers([40, 100, 120, 100, 40], [110, 60, 60, 60, 110])


def test_a_polarising_treatment_gets_no_verdict_from_an_arbitrary_cut():
    (finding,) = shown(fitted(POLARISED, kind="ordinal"))
    assert (finding.code, finding.effect, finding.case) == ("crossing_curves", "withhold", "answers_spread_groups")
    for fix, observed in zip(finding.fixes, (0.175, -0.175), strict=True):
        comparison = fitted(POLARISED, kind="ordinal", **fix)
        assert difference(comparison).median == pytest.approx(observed, abs=0.015)
        assert [(each.code, each.effect) for each in shown(comparison)] == [("crossing_curves", "warn")]


@pytest.mark.parametrize(
    ("frame", "keys", "verdict", "words"),
    [
        (POLARISED, {}, "withheld", "more were at '5' or above, but more were also below '2'"),
        (POLARISED, {"at_least": 5, "baseline": "B"}, "different", "The answers drew together for 'A'"),
        (answers([300, 300, 400], [100, 500, 400]), {"at_least": 2}, "different", "not the same all along the scale"),
    ],
)
def test_page_one_says_when_the_effect_varies(frame, keys, verdict, words):
    result = analysed(frame, kind="ordinal", **keys)
    assert result.verdict == verdict and words in printed_page_one(result)


def test_a_change_elsewhere_on_the_scale_is_no_evidence_about_the_headline():
    comparison = fitted(answers([300, 300, 400], [100, 500, 400]), kind="ordinal", at_least=3)
    assert comparison.log_bf10 < 0 and abs(difference(comparison).median) < 0.005
    assert [each.case for each in shown(comparison)] == ["cuts_groups"]


def test_a_constant_effect_gets_no_note():
    comparison = fitted(answers([54, 92, 108, 92, 54], [28, 61, 102, 119, 90]), kind="ordinal")
    assert comparison.log_bf10 > LOG_STRONG and not shown(comparison)


def test_adjusted_shares_are_averages_over_all_rows(rng):
    group, age = np.repeat([0, 1], 3000), rng.normal(size=6000)
    age += 0.5 * group
    y = np.searchsorted([-1, 1, 2], rng.logistic(0.7 * group + 2 * age))
    frame = two_groups(y[:3000], y[3000:], age=age)
    comparison = fitted(frame, kind="ordinal", at_least=3, covariates="age")
    levels, weights = comparison.estimating.draws(comparison.estimating.models.units.levels)
    assert weights @ levels == pytest.approx([special.expit(each + 2 * age - 2).mean() for each in (0, 0.7)], abs=0.015)


def test_the_cut_is_nearest_one_half_and_then_kept():
    first, later = answers([10, 35, 55], [10, 35, 55], levels=WORDS), answers([50, 30, 20], [50, 30, 20], levels=WORDS)
    inferred = prepared(first, levels=WORDS)[0].inferred
    assert (inferred.at_least, facts(later, levels=WORDS)["at_least"]) == ("Marked", "Some")
    assert facts(later, inferred, levels=WORDS) == {"at_least": "Marked", "answers_below": 2}
    assert facts(later, inferred, levels=WORDS, at_least="some")["at_least"] == "Some"


def test_long_scales_are_merged_around_the_cut(rng):
    sample = prepared(two_groups(*rng.integers(0, 101, (2, 300))), kind="ordinal")[0].setup.sample
    bands = Bands.of(sample, 97)
    assert len(bands.cuts) == 6 and bands.cuts[bands.headline] == 97


@pytest.mark.parametrize(
    ("counts", "at_least"),
    [(([5, 0, 5], [4, 0, 6]), "Some"), (([9, 11, 0], [10, 10, 0]), "Marked"), (([0, 0, 20], [0, 0, 20]), None)],
)
def test_answers_that_nobody_gave_claim_nothing(counts, at_least):
    comparison = fitted(answers(*counts, levels=WORDS), levels=WORDS, at_least=at_least)
    low, high = comparison.evidence().prior_free
    assert comparison.log_bf10 < 0.1 and low < -0.1 and high > 0.1


def test_the_classical_test_is_kruskal_and_wallis():
    frame = answers([5, 9, 3, 1], [2, 6, 8, 4], [4, 4, 4, 4])
    expected = stats.kruskal(*(rows.y for _, rows in frame.groupby("group"))).pvalue
    assert classical(fitted(frame, kind="ordinal"))["p_value"] == pytest.approx(expected)


def test_none_is_an_answer_and_other_blanks_are_missing():
    ready, _ = prepared(answers([6, 3, 2, 2], [2, 4, 5, 1], levels=[*WORDS, "N/A"]), levels=WORDS)
    groups = ready.setup.family.summaries(ready.setup)
    assert [group.totals for group in groups] == [dict(zip(WORDS, n, strict=True)) for n in ([6, 3, 2], [2, 4, 5])]


@pytest.mark.parametrize(
    "scale",
    [
        WORDS,
        ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"],
        ["Very dissatisfied", "Somewhat dissatisfied", "Neutral", "Somewhat satisfied", "Very satisfied"],
        ["Not at all useful", "Not very useful", "Somewhat useful", "Very useful", "Extremely useful"],
        ["never", "rarely", "sometimes", "often", "always"],
        ["none", "mild", "moderate", "severe"],
        ["Poor", "Fair", "Good", "Very good", "Excellent"],
        ["much worse", "worse", "no change", "better", "much better"],
        ["no", "maybe", "yes"],
        ["under 5 years", "5 to 9, roughly", "10: or more"],
        ["Stage I", "Stage II", "Stage III", "Stage IV"],
    ],
)
def test_words_get_a_proposal_that_works_when_pasted(scale):
    frame = answers([3] * len(scale), [4] * len(scale), levels=scale)
    (setting,) = advice(refusal(frame))
    assert setting == {"levels": scale} == advice(refusal(frame, kind="ordinal"))[0]
    assert prepared(frame, **setting)[0].rows.used == len(frame)


def test_a_non_answer_is_proposed_for_leaving_out():
    frame = answers([3, 3, 3, 2], [4, 4, 4, 2], levels=["low", "medium", "high", "Don't know"])
    levels, where = advice(refusal(frame))
    assert advice(refusal(frame, **levels)) == [where]
    assert prepared(frame, **levels, **where)[0].rows.used == 21


@pytest.mark.parametrize("keys", [{}, {"kind": "ordinal"}, {"levels": ["good", "bad"]}])
@pytest.mark.parametrize("count", [3, 40])
def test_free_text_is_not_forwarded(count, keys):
    with pytest.raises(InputError) as caught:
        prepared(two_groups(*np.reshape([f"Ann Lee {number}" for number in range(2 * count)], (2, -1))), **keys)
    assert "Ann" not in forwardable(caught.value.marked) and "`levels`" in forwardable(caught.value.marked)


@pytest.mark.parametrize(("write", "suffix"), [(pyreadstat.write_sav, "sav"), (pyreadstat.write_dta, "dta")])
def test_value_labels_name_the_answers_in_the_order_of_their_codes(write, suffix, tmp_path):
    path, labels = tmp_path / f"survey.{suffix}", {1: "Worse", 2: "Alike", 3: "Better", 9: "Refused"}
    write(answers([6, 3, 2, 1], [2, 4, 5, 1], levels=list(labels)), str(path), variable_value_labels={"y": labels})
    (where,) = advice(refusal(path, kind="ordinal"))
    assert facts(path, kind="ordinal", **where) == {"at_least": "Alike", "answers_below": 1}
    assert facts(path, levels=["Better", "Worse", "Alike"], at_least="Worse", **where)["answers_below"] == 1
    assert facts(path, levels=[1, 2, 3], **where)["at_least"] == "2"


def test_a_code_for_missing_among_numbers_is_noticed():
    ready, _ = prepared(answers([6, 3, 2, 4, 2], [2, 4, 5, 4, 1], levels=[1, 2, 3, 4, 99]), kind="ordinal")
    assert [each.code for each in ready.findings] == ["missing_code"]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"at_least": "None"}, "above the lowest"),
        ({"at_least": "Markd"}, "Did you mean 'Marked'"),
        ({"levels": ["Some", "Marked"]}, "'None', which is not in `levels`"),
        ({"levels": [*WORDS, "some"]}, "twice"),
        ({"subject": "who", "per_subject": "mean"}, "cannot be combined or subtracted"),
        ({"target": 0.5}, "one-sample design"),
        ({"prior": {"beta": [1, 1]}}, "yes-or-no"),
    ],
)
def test_refusals(keys, words):
    frame = answers([4, 4, 4], [4, 4, 4], levels=WORDS).assign(who=np.arange(24) // 2)
    assert words in refusal(frame, **{"levels": WORDS} | keys)
