"""Tables with a known truth: any family's simulated rows, laid out in any design that it takes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import ndtri

from bayesbrief.config.strict import RawSettings
from bayesbrief.families.family import Family
from bayesbrief.inference.mixture import sobol
from bayesbrief.results.fit import Relation

type Rng = np.random.Generator

# In the units of a family's shift
LEVEL_SD, EFFECT_SD = 0.5, 0.4  # between subjects or clusters
COVARIATE_SLOPE, CATEGORY_LEVELS = 0.4, np.array([-0.3, 0, 0.3])

FEWEST_ROWS, MOST_ROWS = 8, 80  # in a cluster
POPULATION = ndtri(sobol(2, 1024, 0)).T  # two standard Normal scores for each member
DECIMALS = 3
STEP = 1e-4  # of a numerical derivative


@dataclass(frozen=True)
class Trial:
    frame: pd.DataFrame
    keys: RawSettings
    truth: float = 0.0  # of the first comparison, in the outcome's units


def two_groups(family: Family, shift: float, size: int, rng: Rng) -> Trial:
    group = np.repeat([0, 1], size)
    return _in_groups(_rows(family, shift * group, rng), group, _gap(family, 0, shift, rng))


def several_groups(family: Family, shift: float, size: int, rng: Rng) -> Trial:
    """Three or four, of which only the second is shifted."""
    group = np.repeat(np.arange(rng.integers(3, 5)), size)
    return _in_groups(_rows(family, shift * (group == 1), rng), group, _gap(family, 0, shift, rng))


def with_covariates(family: Family, shift: float, size: int, rng: Rng) -> Trial:
    """A number, in which the groups differ, and a category."""
    group, category = np.repeat([0, 1], size), rng.integers(len(CATEGORY_LEVELS), size=2 * size)
    score = rng.normal(0.5 * group - 0.25)
    others = COVARIATE_SLOPE * score + CATEGORY_LEVELS[category]
    columns = {"age": (45 + 10 * score).round(1), "plan": np.array(["basic", "plus", "pro"])[category]}
    rows = _rows(family, others + shift * group, rng, columns, {"covariates": list(columns)})
    return _in_groups(rows, group, _gap(family, others, others + shift, rng))


def pairs(family: Family, shift: float, size: int, rng: Rng) -> Trial:
    """Each half of a pair has a row of its own where it has an exposure of its own."""
    own = LEVEL_SD * rng.normal(size=size)
    earlier, later = _rows(family, own, rng), _rows(family, own + shift, rng)
    truth = _gap(family, LEVEL_SD * POPULATION[0], LEVEL_SD * POPULATION[0] + shift, rng)
    if "per" not in later.keys:
        return Trial(later.frame.assign(earlier=earlier.frame["y"]), later.keys | {"before": "earlier"}, truth)
    frame = pd.concat([earlier.frame, later.frame]).reset_index(names="who")
    return _in_groups(Trial(frame, later.keys | {"subject": "who"}), np.repeat([0, 1], size), truth)


def groups_with_before(family: Family, shift: float, size: int, rng: Rng) -> Trial:
    group, own = np.repeat([0, 1], size), LEVEL_SD * rng.normal(size=2 * size)
    earlier = family.simulate(own, rng).columns["y"]
    rows = _rows(family, own + shift * group, rng, {"earlier": earlier}, {"before": "earlier"})
    return _in_groups(rows, group, _gap(family, own, own + shift, rng))


def against_target(family: Family, shift: float, size: int, rng: Rng) -> Trial:
    rows = _rows(family, np.full(size, shift), rng, keys={"target": _level(family, 0, rng)})
    return replace(rows, truth=_gap(family, 0, shift, rng))


def one_slope(family: Family, shift: float, size: int, rng: Rng) -> Trial:
    """The truth is the slope at the predictor's mean."""
    x = _predictor(2 * size, rng)
    rows = _rows(family, shift * x, rng, {"x": x}, {"predictor": "x"})
    return replace(rows, truth=shift * _steepness(family, rng))


def compared_slopes(family: Family, shift: float, size: int, rng: Rng) -> Trial:
    """The baseline has a slope too. The lines cross at the predictor's mean."""
    group, x = np.repeat([0, 1], size), np.append(_predictor(size, rng), _predictor(size, rng))
    rows = _rows(family, (shift * group - 0.3) * x, rng, {"x": x}, {"predictor": "x"})
    return _in_groups(rows, group, shift * _steepness(family, rng))


def in_segments(family: Family, shift: float, size: int, rng: Rng) -> Trial:
    """They differ in size and level, and share one effect."""
    group, segment = np.repeat([0, 1], size), rng.choice(3, 2 * size, p=[0.25, 0.45, 0.3])
    columns = {"region": np.array(["north", "south", "west"])[segment]}
    others = CATEGORY_LEVELS[segment]
    rows = _rows(family, others + shift * group, rng, columns, {"by": "region", "better": "higher"})
    return _in_groups(rows, group, _gap(family, others, others + shift, rng))


def in_clusters(family: Family, shift: float, size: int, rng: Rng, *, are_split: bool, effect_sd: float = 0) -> Trial:
    """`size` clusters of unequal size. Each has rows in both groups if they `are_split`, and otherwise in one."""
    sizes = np.exp(rng.uniform(np.log(FEWEST_ROWS), np.log(MOST_ROWS), size)).astype(int)
    cluster = np.repeat(np.arange(size), sizes)
    group = (np.arange(len(cluster)) if are_split else cluster) % 2
    levels, effects = rng.normal(0, LEVEL_SD, size), rng.normal(shift, effect_sd, size)
    shifts = levels[cluster] + (group - 0.5) * effects[cluster]
    rows = _rows(family, shifts, rng, {"site": cluster}, {"cluster": "site"})
    levels, effects = LEVEL_SD * POPULATION[0], shift + effect_sd * POPULATION[1]
    truth = _gap(family, levels - effects / 2, levels + effects / 2, rng) if shift else 0.0
    return _in_groups(rows, group, truth)


@dataclass(frozen=True)
class Layout:
    draw: Callable[[Family, float, int, Rng], Trial]
    """From the true shift and the size: rows in a group, or else clusters."""
    relation: Relation = "groups"
    has_covariates: bool = False
    has_before: bool = False

    def suits(self, family: Family) -> bool:
        """An outcome that takes several columns has no one earlier value."""
        columns = family.simulate(np.zeros(1), np.random.default_rng(0)).columns
        if (self.has_before and len(columns) > 1) or (self.has_covariates and not family.takes_covariates):
            return False
        return self.relation in family.relations


LAYOUTS = {
    "two_groups": Layout(two_groups),
    "several_groups": Layout(several_groups),
    "covariates": Layout(with_covariates, has_covariates=True),
    "pairs": Layout(pairs, "change"),
    "groups_with_before": Layout(groups_with_before, has_covariates=True, has_before=True),
    "target": Layout(against_target, "target"),
    "slope": Layout(one_slope, "slope"),
    "compared_slopes": Layout(compared_slopes, "slopes"),
    "segments": Layout(in_segments),
}
CLUSTERED_LAYOUTS = {
    "whole_clusters": Layout(partial(in_clusters, are_split=False)),
    "split_clusters": Layout(partial(in_clusters, are_split=True)),
    "varying_clusters": Layout(partial(in_clusters, are_split=True, effect_sd=EFFECT_SD)),
}


def of_arms(arms: Sequence[np.ndarray], keys: RawSettings, truth: float = 0.0) -> Trial:
    group = np.repeat(np.arange(len(arms)), list(map(len, arms)))
    return _in_groups(Trial(pd.DataFrame({"y": np.concatenate(arms)}), keys), group, truth)


def as_exported(trial: Trial, rng: Rng) -> Trial:
    """In no order, and beside an identifier, a date and a label that have no bearing, so that checks can misfire."""
    rows = len(trial.frame)
    days = np.sort(rng.integers(rng.choice([14, 90, 365]), size=rows))
    frame = (
        trial.frame.sample(frac=1, random_state=rng, ignore_index=True)
        .round(DECIMALS)
        .assign(
            record_id=1001 + np.arange(rows),
            date=np.datetime_as_string(np.datetime64("2025-01-06") + days),
            channel=np.char.add("channel ", rng.integers(rng.choice([3, 8, 20]), size=rows).astype(str)),
        )
    )
    return replace(trial, frame=frame)


def _rows(
    family: Family,
    shifts: np.ndarray,
    rng: Rng,
    columns: dict[str, np.ndarray] | None = None,
    keys: RawSettings | None = None,
) -> Trial:
    simulated = family.simulate(shifts, rng)
    return Trial(pd.DataFrame(simulated.columns | (columns or {})), simulated.keys | (keys or {}))


def _in_groups(rows: Trial, group: np.ndarray, truth: float) -> Trial:
    frame = rows.frame.assign(group=np.array(list("ABCD"))[group])
    return Trial(frame, rows.keys | {"group": "group", "baseline": "A"}, truth)


def _predictor(size: int, rng: Rng) -> np.ndarray:
    return rng.permutation(np.linspace(-1.5, 1.5, size))


def _level(family: Family, shifts: float | np.ndarray, rng: Rng) -> float:
    return float(family.simulate(np.atleast_1d(shifts), rng).levels.mean())


def _gap(family: Family, lower: float | np.ndarray, upper: float | np.ndarray, rng: Rng) -> float:
    return _level(family, upper, rng) - _level(family, lower, rng)


def _steepness(family: Family, rng: Rng) -> float:
    return _gap(family, -STEP, STEP, rng) / (2 * STEP)
