import numpy as np
import pytest
from scipy import optimize, stats

from bayesbrief.checks import design_effect as module
from bayesbrief.checks import scores as scores_module
from bayesbrief.checks.design_effect import design_effect
from bayesbrief.checks.scores import Scores
from bayesbrief.data.observations import Observations
from bayesbrief.designs.link import IDENTITY, LOGIT


@pytest.fixture
def plain(monkeypatch):
    """Without the clipping and the separate spreads, which the textbook formulas lack."""
    monkeypatch.setattr(scores_module, "UNCLIPPED", 1)
    monkeypatch.setattr(scores_module, "PRIOR_GROUP_SIZE", 1e12)
    monkeypatch.setattr(module, "PRIOR_SIZE", 1e12)


def scores(y, group=None, x=None, weight=None, link=IDENTITY, given=()):
    rows, has_groups = np.arange(len(y)), group is not None
    labels = tuple("ABC"[: group.max() + 1]) if has_groups else ("y",)
    weight = np.ones(len(y)) if weight is None else weight
    sample = Observations(labels, y, weight, group if has_groups else 0 * rows, rows, x=x, has_groups=has_groups)
    return Scores.of(sample, link, list(given))


def test_equal_clusters_give_the_f_test(rng, plain):
    label = np.arange(240) // 8
    y = 0.4 * rng.normal(size=30)[label] + rng.normal(size=240)
    expected = stats.f_oneway(*y.reshape(30, 8)).pvalue
    assert np.log(design_effect(scores(y), label).p_value) == pytest.approx(np.log(expected), rel=0.03)


@pytest.mark.parametrize("link", [IDENTITY, LOGIT])
def test_the_size_is_the_ratio_of_two_sandwich_variances(rng, plain, link):
    label = rng.permutation(np.arange(8000) % 400)
    x = rng.normal(size=8000)
    linear = 0.5 * x + 0.8 * rng.normal(size=400)[label] * x
    y = linear + rng.normal(size=8000) if link is IDENTITY else 1.0 * (rng.logistic(size=8000) < linear)
    design = np.column_stack([np.ones(8000), x])
    mean = link.inverse(design @ optimize.fsolve(lambda beta: (y - link.inverse(design @ beta)) @ design, [0, 0]))
    influence = (y - mean) * (design @ np.linalg.inv((design.T * link.derivative(mean)) @ design)[1])
    expected = np.sum(np.bincount(label, influence) ** 2) / np.sum(influence**2)
    assert design_effect(scores(y, x=x, link=link), label).size == pytest.approx(expected, rel=0.01)


def test_weights_are_repeated_rows(rng):
    label, y, weight = np.arange(48) // 4, np.arange(48) % 2.0, rng.integers(1, 30, 48)
    group = np.arange(48) // 2 % 2
    weighted = design_effect(scores(y, group, weight=weight.astype(float)), label)
    y, group, label = (each.repeat(weight) for each in (y, group, label))
    assert vars(design_effect(scores(y, group), label)) == pytest.approx(vars(weighted))


@pytest.mark.parametrize("is_given", [False, True])
def test_p_values_are_uniform_where_the_labels_do_not_matter(rng, is_given):
    person = np.arange(300) // 5
    group, label, p_values = rng.integers(3, size=300), rng.permutation(np.arange(300) % 20), []
    for _ in range(300):
        y = rng.exponential(size=300) + 2 * is_given * rng.normal(size=60)[person]
        found = scores(y, group, given=[person] if is_given else [])
        p_values.append(design_effect(found, label, person if is_given else None).p_value)
    assert stats.kstest(p_values, "uniform").statistic < 0.1
