"""Whether the difference depends on the segment, the pooled estimates, and harm in a segment."""

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats
from support import analysed, pdf_page_one, prepared, printed_page_one, shared

from bayesbrief import compare
from bayesbrief.evidence.comparison import Comparison
from bayesbrief.evidence.partial_pooling import pool_normal
from bayesbrief.families import FAMILIES
from bayesbrief.inference.engine import Engine
from bayesbrief.inference.posterior import Posterior
from bayesbrief.robustness.segments import by_segment
from bayesbrief.robustness.shared_clusters import error_correlations


def segmented(frame, **keys):
    ready, engine = prepared(frame, **{"by": "segment"} | keys)[0], Engine().quick
    return by_segment(Comparison.fit(ready.setup, engine), ready.segments, engine)


def labelled(group, segment, **columns):
    return pd.DataFrame({"group": np.array(["A", "B"])[group], "segment": np.array(list("pqrstu"))[segment], **columns})


@pytest.mark.parametrize("gap", [0, 4, 40])
def test_two_correlated_estimates_reduce_to_a_test_of_their_gap(gap):
    covariance = np.array([[1, 0.9], [0.9, 2.25]])
    variance = 1 + 2.25 - 2 * 0.9
    prior = stats.halfcauchy(scale=2 * np.sqrt(variance / 2))

    def joint(sd, power):
        kept = 2 * sd**2 / (variance + 2 * sd**2)
        return kept**power * stats.norm.pdf(gap, scale=np.sqrt(variance + 2 * sd**2)) * prior.pdf(sd)

    evidence, kept = (integrate.quad(joint, 0, np.inf, (power,), epsabs=0)[0] for power in (0, 1))
    pooling = pool_normal(np.array([7, 7 + gap]), covariance)
    assert pooling.log_bf10 == pytest.approx(np.log(evidence) - stats.norm.logpdf(gap, scale=variance**0.5), abs=0.005)
    first, second = (np.mean([each.quantile(p) for p in np.arange(0.0005, 1, 0.001)]) for each in pooling.effects)
    assert second - first == pytest.approx(gap * kept / evidence, abs=0.02)


@pytest.mark.parametrize("family", FAMILIES, ids=lambda family: type(family).__name__)
def test_every_family_finds_an_effect_in_one_segment_only(family, rng):
    segment, group = np.repeat([0, 1], 800), np.tile([0, 1], 800)
    study = family.simulate(1.2 * group * segment, rng)
    found = segmented(labelled(group, segment, **study.columns), **study.keys)
    assert found.log_bf10 > np.log(10)
    for each, truth in zip(found.segments, (0, study.levels[-1] - study.levels[-2]), strict=True):
        pooled = Posterior.from_stored(each.pooled)
        assert abs(pooled.median - truth) < 3 * pooled.normal_sd


def test_a_small_segment_is_drawn_towards_the_rest_and_one_odds_ratio_is_no_interaction():
    users = np.repeat([20_000, 20_000, 20_000, 20_000, 100], 2)
    frame = labelled(np.tile([0, 1], 5), np.repeat(range(5), 2), n=users)
    odds = np.repeat([0.02, 0.1, 0.3, 1, 1], 2) * np.tile([1, 1.5], 5)
    frame["y"] = np.append((users * odds / (1 + odds)).round()[:-1], 45)
    found = segmented(frame, trials="n")
    small = found.segments[-1]
    assert found.log_bf10 < -1 and Posterior.from_stored(small.evidence.main.posterior).median < 0
    assert Posterior.from_stored(small.pooled).median == pytest.approx(0.1, abs=0.01)


@pytest.mark.parametrize("sign", [1, -1], ids=["arms of clusters", "crossover"])
def test_segments_that_share_clusters_err_together(sign, rng):
    cluster = np.repeat(np.arange(400), 8)
    segment = np.arange(len(cluster)) % 2
    group = (cluster + segment * (sign < 0)) % 2
    frame = labelled(group, segment, cluster=cluster, y=rng.normal(size=400)[cluster] + rng.normal(size=len(cluster)))
    setup = prepared(frame, cluster="cluster", by="segment")[0].setup
    parts = [setup.on(setup.sample.take(setup.sample.segment == code)) for code in (0, 1)]
    assert error_correlations(parts)[0, 1] == pytest.approx(sign / (1 + 1 / 4), abs=0.06)


def test_a_subject_in_several_segments_is_not_averaged_into_one(rng):
    subject, segment, group = np.indices((12, 2, 2)).reshape(3, -1)
    y = rng.normal(0, 5, 12)[subject] + 4 * group * segment + rng.normal(size=48)
    found = segmented(labelled(group, segment, y=y, who=subject), subject="who")
    assert [each.n for each in found.segments] == [24, 24] and found.log_bf10 > np.log(10)


def test_a_factorial_agrees_with_bayesfactor():
    found = segmented(shared("reference/studies/toothgrowth.csv"), outcome="len", group="supp", by="dose")
    assert found.log_bf10 == pytest.approx(np.log(2.74), abs=0.5)


def test_harm_in_a_segment_is_on_page_one_only_if_it_survives_the_discount(tmp_path):
    def counts(*gaps):
        events = np.ravel([(1000, 1000 + gap) for gap in gaps])
        return labelled(np.tile([0, 1], len(gaps)), np.repeat(range(len(gaps)), 2), y=events, n=10_000)

    keys = {"trials": "n", "by": "segment", "better": "higher"}
    result = analysed(counts(-145, 500), **keys)
    assert result.results["comparisons"][0]["action"] == "adopt" and result.results["interaction"]["is_claimed"]
    assert "Where “segment” is “p” (about 1.4" in printed_page_one(result)
    among_six = analysed(counts(-145, *[200] * 5), **keys).results["segments"]
    assert among_six[0]["hdi"][1] < 0 and not any(each["is_harmed"] for each in among_six)


def test_a_decision_names_harm_in_a_segment_of_an_arm_that_no_outcome_leads_with(rng, tmp_path):
    frame = pd.DataFrame(
        {"group": rng.choice(["a", "b", "old"], 1500), "device": rng.choice(["pc", "tab", "phone", "tv"], 1500)}
    )
    frame["y"] = rng.normal((frame.group == "a") + (frame.group == "b") * np.where(frame.device == "tv", -1.2, 1.2))
    frame["ms"] = rng.normal(100 + 8 * (frame.group == "a"), 5)
    outcomes = {"y": {"role": "primary", "better": "higher"}, "ms": {"role": "guardrail", "better": "lower", "rope": 3}}
    decision = compare(frame, group="group", baseline="old", by="device", outcomes=outcomes)
    assert decision.results["decision"] == {"action": "adopt", "group": "b"}
    page_one = pdf_page_one(decision.to_pdf(tmp_path / "decision.pdf"))
    assert "“tv”" in page_one and "first look into the harm" in page_one
