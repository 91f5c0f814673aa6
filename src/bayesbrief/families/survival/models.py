"""Piecewise-constant hazards: {curves of one shape, of different shapes} x {equal, separate average times}.

An event falls somewhere within its step of the clock, which is exact for tied times (Prentice and Gloeckler 1978).
`effect` is minus the log hazard ratio, so that, as for every outcome, a positive effect raises the level.
"""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from scipy.special import exprel

from bayesbrief.designs.design import Given, Tensor
from bayesbrief.designs.linear import Shape, describe_normal_effect, linear_predictor, normal_effect
from bayesbrief.designs.link import IDENTITY, LOG
from bayesbrief.families.family import Setup
from bayesbrief.families.survival.cells import Cells, to_cells
from bayesbrief.inference.target import CELLS_PER_CALL, Target
from bayesbrief.models.candidate import SHARINGS, Candidate, ModelSet, Quantities

LIKELIHOOD = "piecewise_exponential"
BASELINE_SD = 5.0  # wide, since a steep effect moves the baseline far from the pooled hazard
DRIFT_SD = 1.5  # of the change in the log hazard ratio from the first piece to the last
VARYING_WEIGHT = 1 / 3
NAMES = {
    ("equal", False): "same_curve",
    ("separate", False): "constant_effect",
    ("equal", True): "changing_effect_equal_times",
    ("separate", True): "changing_effect",
}


def hazard_models(setup: Setup, end: float) -> ModelSet:
    cells = to_cells(setup.sample, end)
    clock, points, pieces = cells.clock, cells.points, len(cells.clock.widths)
    # On the identity link the design leaves the averaging over covariates to `_AverageTimes`.
    linear = replace(setup.linear(points=replace(points, response={})), link=IDENTITY).with_data(
        observed=points.response["reading"],
        seen=cells.seen,
        step=np.exp(points.response["log_step"]),
        last_piece=np.eye(pieces)[cells.piece],
        widths=clock.widths,
        drift=_drift(cells, last=setup.sample.group_count - setup.design.others - 1),
    )
    priors = {
        "baseline": ("Log hazard by period", f"Normal(0, {BASELINE_SD:g})"),
        "effect": ("Minus the log hazard ratio", describe_normal_effect(linear)),
        "changes": ("Change of the effect over time", f"Random walk, SD {DRIFT_SD:g} in all"),
        "other_shape": ("Other groups' log hazard by period", f"Normal(0, {DRIFT_SD:g})"),
        "slopes": ("Covariate slopes", "Normal(0, 1)"),
    }
    candidates = []
    for varies, means in product((False, True) if pieces > 1 else (False,), SHARINGS):
        target = linear.target(_declare, (linear.shape(means), pieces, varies), [{}])
        target = replace(target, derive=_AverageTimes(cells))
        weight = VARYING_WEIGHT if varies else 1.0
        name = NAMES[means, varies]
        candidates.append(
            Candidate(name, LIKELIHOOD, means, "equal", target, priors, weight, is_constant_effect=not varies)
        )
    return linear.model_set(candidates, LOG)


def expected_events(target: Target, points: np.ndarray) -> np.ndarray:
    """Draws x cells: the hazard that each subject is expected to have built up, which averages to the events."""
    seen = target.data["seen"].ravel()
    as_seen, as_censored = (
        target.function.log_densities(points, {**target.data, "seen": each * target.data["seen"]})[1] for each in (1, 0)
    )
    in_step = -np.log1p(-np.exp(as_seen - as_censored).clip(max=1 - 1e-12))
    return seen * (1 - 1 / exprel(in_step)) - as_censored


@dataclass(frozen=True, eq=False)
class _AverageTimes:
    """Adds `level`: the area under each survival curve, averaged over the rows' covariates."""

    cells: Cells

    def __call__(self, quantities: Quantities) -> Quantities:
        log_hazards = quantities["log_hazard"]
        slopes = quantities.get("slopes", np.empty((len(log_hazards), 0)))
        batches = max(1, log_hazards.size * len(self.cells.shares) // CELLS_PER_CALL)
        with np.errstate(all="ignore"):
            areas = list(
                map(self._areas, np.array_split(log_hazards, batches), np.array_split(slopes, batches), strict=True)
            )
        return quantities | {"level": np.concatenate(areas)}

    def _areas(self, log_hazards: np.ndarray, slopes: np.ndarray) -> np.ndarray:
        """Draws x levels, from draws x levels x pieces."""
        exposure, spans = self.cells.clock.nodes
        built_up = np.exp(log_hazards.clip(max=300)) @ exposure.T
        risks = np.exp((self.cells.cases @ slopes.T).clip(-300, 300))
        survival = np.exp(-risks[:, :, None, None] * built_up)
        return np.tensordot(self.cells.shares, survival, axes=1) @ spans


def _drift(cells: Cells, last: int) -> np.ndarray:
    """Changes x pieces: a random walk of the effect, centred so that it leaves the average times equal."""
    pieces = len(cells.clock.widths)
    walk = np.triu(np.ones((pieces - 1, pieces)), 1) * DRIFT_SD / np.sqrt(max(pieces - 1, 1))
    return walk - (walk @ _bearing_on_average(cells, last))[:, None]


def _bearing_on_average(cells: Cells, last: int) -> np.ndarray:
    """The weights with which the pieces' log hazard ratios add up to the difference in average time.

    Logarithmic means make that exact at the first and the last group's crude hazards, however far apart they are.
    """
    clock, points = cells.clock, cells.points
    hazards = []
    for group in (0, last):
        weights, seen = points.weights[group], cells.seen[group]
        half_step = seen * np.exp(points.response["log_step"][group]).clip(max=1) / 2
        exposure = weights @ clock.exposure(points.response["reading"][group] + half_step)
        hazards.append((np.bincount(cells.piece[group], weights * seen, len(exposure)) + 1) / (exposure + 1))
    exposure, spans = clock.nodes
    survival = _logarithmic_mean(*(-(exposure @ each).clip(max=300) for each in hazards))
    bearing = (spans * survival) @ exposure * _logarithmic_mean(*np.log(hazards))
    return bearing / bearing.sum()


def _logarithmic_mean(log_first: np.ndarray, log_second: np.ndarray) -> np.ndarray:
    return np.exp(log_first) * exprel(log_second - log_first)


def _declare(shape: Shape, pieces: int, varies: bool, given: Given) -> None:
    baseline = pm.Normal("baseline", 0, BASELINE_SD, shape=pieces)
    levels, cells = linear_predictor(
        shape,
        given,
        pt.zeros(()),
        lambda: -normal_effect(shape, given),
        lambda: pm.Normal("slopes", shape=shape.covariates),
    )
    at_levels, at_cells = baseline[None], baseline[None, None]
    if varies:
        changes = pm.Normal("changes", 0, shape.design.effect_width, shape=(shape.effects, pieces - 1)) @ given["drift"]
        at_levels = baseline + given["shown"] @ changes
        if shape.free_terms:
            at_cells = baseline + given["compared"] @ changes
        else:
            at_cells = at_levels[:, None] if shape.design.relation == "groups" else baseline + given["x"] @ changes
    if shape.others:  # groups that only lend their rows must not shape the curves of those compared
        at_cells = at_cells + given["is_other"][:, None, None] * pm.Normal("other_shape", 0, DRIFT_SD, shape=pieces)
    pm.Deterministic("log_hazard", levels[:, None] + at_levels)
    pm.CustomDist(
        "outcome",
        pt.exp(cells),
        pt.exp(at_cells),
        *(given[name] for name in ("widths", "last_piece", "seen", "step")),
        logp=_log_likelihood,
        random=_draw_readings,
        signature="(),(k),(k),(k),(),()->()",
        observed=given["observed"],
    )


def _log_likelihood(
    reading: Tensor, risk: Tensor, hazards: Tensor, widths: Tensor, last_piece: Tensor, seen: Tensor, step: Tensor
) -> Tensor:
    """Of lasting until `reading` and, if the event was seen, of having it within the next step."""
    passed = widths * (1 - pt.cumsum(last_piece, axis=-1))
    exposure = passed + last_piece * (reading - passed.sum(axis=-1))[..., None]
    built_up, last = (risk * _over_pieces(each, hazards) for each in (exposure, last_piece * step[..., None]))
    return seen * pt.log(1e-300 - pt.expm1(-last)) - built_up


def _over_pieces(exposure: Tensor, hazards: Tensor) -> Tensor:
    """A matrix product is much quicker, where a group's cells share their hazards."""
    if hazards.type.shape[1] == 1:
        return (exposure @ hazards.mT)[..., 0]
    return (exposure * hazards).sum(axis=-1)


def _draw_readings(
    risk: np.ndarray, hazards: np.ndarray, widths: np.ndarray, *_: np.ndarray, rng: np.random.Generator, size: tuple
) -> np.ndarray:
    """Uncensored, and infinite for those who outlast the clock."""
    needed, in_piece = (rng.exponential(size=size) / risk)[..., None], hazards * widths
    shares = ((needed - np.cumsum(in_piece, axis=-1)) / in_piece + 1).clip(0, 1)
    return np.where(shares[..., -1] < 1, (shares * widths).sum(axis=-1), np.inf)
