import json
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats
from support import (
    alarms,
    analysed,
    difference,
    fitted,
    log_mls,
    prepared,
    printed_page_one,
    refusal,
    shared,
    table,
)

from bayesbrief.evidence.comparison import Comparison
from bayesbrief.families import FAMILIES
from bayesbrief.inference.engine import Engine
from bayesbrief.inference.posterior import Posterior


def sites(rng, count=12, rows=16, effect=0.5, effect_sd=0.0, is_between=False):
    site = np.repeat(np.arange(count), rows)
    side = (site if is_between else np.arange(len(site))) % 2 - 0.5
    shift = rng.normal(0, 0.6, count)[site] + side * rng.normal(effect, effect_sd, count)[site]
    frame = pd.DataFrame({"site": site, "group": np.where(side > 0, "B", "A"), "y": rng.normal(shift)})
    return frame.sample(frac=1, random_state=rng, ignore_index=True)


def notes(results):
    return {(note["code"], note["case"]): note["facts"] for note in results["notes"]}


@pytest.mark.parametrize("family", FAMILIES, ids=lambda family: type(family).__name__)
def test_every_family_counts_clusters_and_not_their_rows(family, rng):
    """Whole sites get a group, so the range must be near that of a t test of the sites' own levels."""
    site = np.repeat(np.arange(40), 15)
    rows = family.simulate(stats.zscore(rng.normal(size=40))[site] * 0.5 + 0.3 * (site % 2), rng)
    frame = pd.DataFrame(rows.columns).assign(group=np.where(site % 2, "B", "A"), site=site)
    setup = prepared(frame, cluster="site", **rows.keys)[0].setup
    clustered = difference(Comparison.fit(setup, Engine().quick))
    alone = difference(Comparison.fit(prepared(frame, **rows.keys)[0].setup, Engine().quick))
    levels = rows.levels[::15]
    error = np.sqrt(levels[::2].var(ddof=1) / 20 + levels[1::2].var(ddof=1) / 20)
    assert clustered.normal_sd > 1.15 * alone.normal_sd and 0.7 < clustered.normal_sd / error < 1.8
    assert abs(clustered.median - (levels[1::2].mean() - levels[::2].mean())) < 2 * clustered.normal_sd
    assert setup.classical().df == 38


def test_the_classical_test_is_that_of_the_clusters_own_differences(rng):
    frame = sites(rng, effect_sd=0.5)
    means = frame.pivot_table("y", "site", "group")
    found, expected = prepared(frame, cluster="site")[0].setup.classical(), stats.ttest_rel(means.B, means.A)
    assert (found.p_value, *found.ci95) == pytest.approx((expected.pvalue, *expected.confidence_interval()))


def test_page_one_says_how_many_clusters_there_are_and_that_the_effect_varies(rng):
    result = analysed(sites(rng, effect_sd=1.5), cluster="site")
    page_one = printed_page_one(result)
    assert "come from 12 sites" in page_one and "clearly varies from one site to the next" in page_one
    assert result.results["inclusion"]["varies_by_cluster"] > np.log(10) and not result.results["alarms"]
    assert "without_cluster" in [each["change"] for each in result.results["sensitivity"]["variants"]]


def test_an_open_answer_asks_for_more_clusters_and_not_for_more_rows(rng):
    result = analysed(sites(rng, effect=0.3, is_between=True), cluster="site", better="higher")
    wanted = np.ceil(result.results["forecast"]["more"] / 16)
    (said,) = set(re.findall(r"([\d,]+) more sites like these", result._repr_html_()))
    assert int(said.replace(",", "")) == pytest.approx(wanted, rel=0.06)


def test_a_constant_effect_is_not_said_to_vary(rng):
    assert ("cluster_variation", "no_sign") in notes(analysed(sites(rng, count=30), cluster="site").results)


def test_loo_leaves_out_whole_clusters(rng):
    frame = sites(rng, count=10, is_between=True)
    comparison = fitted(frame, cluster="site")
    target, whole = comparison.ensemble.members[0].candidate.target, comparison.ensemble.members[0].fit.log_ml
    without = [Engine().fit(replace(target, weights=1 - own)).log_ml for own in np.eye(10)]
    row = table(comparison)[0]
    assert row["elpd_loo"] == pytest.approx(np.sum(whole - np.array(without)) + row["log_ml"] - whole, abs=0.3)


def test_counts_of_rows_equal_repeated_rows(rng):
    frame = sites(rng, count=8, rows=30)
    frame["y"] = (frame.y > 0).astype(int)
    totals = frame.groupby(["site", "group"]).y.agg(y="sum", n="size").reset_index()
    by_subject = log_mls(fitted(totals, trials="n", subject="site"))
    assert by_subject == pytest.approx(log_mls(fitted(frame, cluster="site")), abs=0.01)


@pytest.mark.parametrize("change", ["three groups", "covariate", "partly paired", "slope", "ordinal"])
def test_subjects_that_are_no_plain_pairs_become_clusters(rng, change):
    frame, keys = sites(rng, rows=6).assign(x=rng.normal(size=72)), {}
    if change == "three groups":
        frame["group"] = frame.groupby("site").cumcount().mod(3).map("ABC".__getitem__)
    elif change == "partly paired":
        frame = frame[(frame.site < 3) | ((frame.site % 2 == 0) == (frame.group == "A"))]
    elif change == "ordinal":
        frame, keys = frame.assign(y=frame.y.round().clip(-1, 1)), {"kind": "ordinal"}
    else:
        keys = {"covariates": "x"} if change == "covariate" else {"predictor": "x"}
    as_subject, as_cluster = (
        prepared(frame, **keys, **{key: "site"})[0].setup.sample for key in ("subject", "cluster")
    )
    assert as_subject.clustered_by == ("site",) and np.array_equal(as_subject.y, as_cluster.y)


def test_nesting_tells_apart_inner_labels_that_repeat(rng):
    frame = sites(rng).assign(ward=lambda each: each.index % 2)
    unique = frame.assign(ward=frame.site * 10 + frame.ward)
    nested = log_mls(fitted(frame, cluster="site/ward"))
    assert log_mls(fitted(unique, cluster=["ward", "site"])) == pytest.approx(nested, abs=1e-6)


def test_an_outcome_that_is_a_trait_of_its_cluster_counts_once(rng):
    frame = sites(rng, count=20, rows=4, is_between=True)
    frame["y"] = frame.groupby("site").y.transform("first")
    results = analysed(frame, cluster="site").results
    once = analysed(frame.drop_duplicates("site").drop(columns="site")).results
    assert notes(results)["clustered", "one_outcome"] == {"column": "site", "n": 20}
    assert results["comparisons"][0]["hdi"] == pytest.approx(once["comparisons"][0]["hdi"], abs=1e-6)


def test_rows_that_restate_a_clusters_value_in_a_group_add_nothing(rng):
    once = sites(rng, rows=2)
    restated = pd.concat([once] * 3, ignore_index=True)
    assert log_mls(fitted(restated, cluster="site")) == pytest.approx(log_mls(fitted(once, cluster="site")), abs=1e-6)


def test_a_group_that_never_varies_within_clusters_gets_an_answer(rng):
    frame = sites(rng, rows=8)
    frame = frame[(frame.group == "B") | (frame.index % 3 > 0)]
    frame["y"] = frame.y.mask(frame.group == "A", frame.groupby(["site", "group"]).y.transform("first"))
    assert not Comparison.fit(prepared(frame, cluster="site")[0].setup, Engine(nuts="never")).problem


def test_rows_without_a_cluster_are_kept(rng):
    frame = sites(rng)
    ready, _ = prepared(frame.assign(site=frame.site.mask(frame.index < 3)), cluster="site")
    assert ready.rows.used == len(frame) and len(set(ready.setup.sample.cluster)) == 15


def test_many_rows_without_a_cluster_are_dropped(rng):
    frame = sites(rng)
    ready, _ = prepared(frame.assign(site=frame.site.mask(frame.index < 90)), cluster="site")
    assert ready.rows.used == len(frame) - 90 and len(set(ready.setup.sample.cluster)) == 12


@pytest.mark.parametrize(("rows", "tie"), [(4, 4), (8, 1)])
def test_a_mix_that_goes_with_the_clusters_level_does_not_pass_for_an_effect(rng, rows, tie):
    site = np.repeat(np.arange(200), rows)
    level = rng.normal(size=200)[site]
    is_new = rng.random(len(site)) < special.expit(tie * level)
    frame = pd.DataFrame({"site": site, "group": np.where(is_new, "B", "A"), "y": rng.normal(level - 0.3 * is_new)})
    x, y = (each - each.groupby(site).transform("mean") for each in (pd.Series(is_new * 1.0), frame.y))
    found = difference(fitted(frame, cluster="site", prior={"effect_scale": 10}))
    assert found.median == pytest.approx(x @ y / (x @ x), abs=0.4 * found.normal_sd)


def test_the_planned_split_is_one_of_the_clusters_that_were_assigned(rng):
    frame = sites(rng, count=40, is_between=True)
    frame = frame[(frame.group == "A") | (frame.index % 2 == 0)]
    assert "allocation" not in alarms(frame, cluster="site", allocation={"A": 1, "B": 1})
    assert "allocation" in alarms(frame, cluster="site", allocation={"A": 4, "B": 1})


def test_a_rate_against_a_target_is_that_of_the_average_cluster(rng):
    site = np.repeat(np.arange(40), 30)
    frame = pd.DataFrame({"site": site, "y": rng.binomial(1, special.expit(rng.normal(-2, 1.5, 40))[site])})
    rates = frame.groupby("site").y.mean()
    found = difference(fitted(frame, cluster="site", target=0.15))
    assert found.median == pytest.approx(rates.mean() - 0.15, abs=0.2 * rates.sem())
    assert found.normal_sd == pytest.approx(rates.sem(), rel=0.1)


def test_clusters_that_cannot_answer_are_refused(rng):
    frame = sites(rng, count=2, is_between=True)
    assert "Each group is a single 'site'" in refusal(frame, cluster="site")
    assert "forms no clusters" in refusal(frame.assign(site=1), cluster="site")


ORDINAL, SEIZURES = {"kind": "ordinal"}, {"kind": "count", "covariates": ["lbase", "lage", "V4"]}
NOT_AT_START = {"where": {"month": {"not": 0}}, "categories": "centre", "event": "good"}


@pytest.mark.parametrize(
    ("study", "reference", "contrast", "keys"),
    [
        ("sleepstudy", 0, 0, {"outcome": "Reaction", "predictor": "Days", "cluster": "Subject"}),
        ("oats", 0, 0, {"outcome": "yield", "predictor": "nitro", "covariates": "Variety", "cluster": "Block/Variety"}),
        ("oats", 2, 1, {"outcome": "yield", "group": "Variety", "covariates": "nitro", "cluster": "Block/Variety"}),
        ("ergostool", 1, 1, {"outcome": "effort", "group": "Type", "subject": "Subject"}),
        ("puzzles", 0, 0, {"outcome": "RT", "group": "shape", "covariates": "color", "subject": "ID"}),
        ("npk", 0, 0, {"outcome": "yield", "group": "N", "covariates": ["P", "K"], "cluster": "block"}),
        ("rabbit", 0, 0, {"outcome": "BPchange", "group": "Treatment", "categories": "Dose", "cluster": "Animal"}),
        ("respiratory", 0, 0, {"outcome": "status", "group": "treatment", "cluster": "subject", **NOT_AT_START}),
        ("meta_bcg_long", 0, 0, {"outcome": "cases", "trials": "total", "group": "arm", "subject": "trial"}),
        ("wine", 2, 0, {"outcome": "rating", "group": "temp", "covariates": "contact", "cluster": "judge", **ORDINAL}),
        ("epil", 0, 0, {"outcome": "y", "group": "trt", "cluster": "subject", **SEIZURES}),
        ("chickweight", 1, 1, {"outcome": "weight", "group": "Diet", "predictor": "Time", "cluster": "Chick"}),
    ],
)
def test_the_estimate_is_close_to_that_of_r(study, reference, contrast, keys):
    expected = json.loads(shared("reference/studies/expected.json").read_text())[study]["references"][reference]
    setup = prepared(shared(f"reference/studies/{study}.csv"), **keys)[0].setup.contrast(contrast)
    comparison = Comparison.fit(setup, Engine().quick)
    ratio = setup.family.ratio(setup, comparison.estimating)
    posterior = Posterior.from_stored(ratio.log_posterior) if ratio else difference(comparison)
    towards_none = (expected["link_estimate"] - posterior.median) / expected["link_se"] * np.sign(posterior.median)
    width = np.ptp(np.log(expected["ci95"]) if ratio else expected["ci95"])
    assert -0.6 < towards_none < 1.5 and 0.75 < np.ptp(posterior.hdi(0.95)) / width < 1.35
