"""How each numeric covariate enters the models. Its values decide, never its name."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bayesbrief.data.observations import Covariate, Observations
from bayesbrief.data.rows import MOST_COVARIATE_LEVELS
from bayesbrief.designs.lack_of_fit import LackOfFit, Leftover, linear_spline, spline_knots, winsorised
from bayesbrief.designs.least_squares import LeastSquares
from bayesbrief.designs.level_effects import LEAST_SHARE, LevelEffects
from bayesbrief.designs.link import Link
from bayesbrief.designs.pilot import MOST_ROWS, least_squares, pilot_fit
from bayesbrief.errors import InputError

STRICT_P, LENIENT_P = 0.001, 0.05
SWAY = 1.5  # standard errors
FEW_LEVELS = 12  # categories then cost little, so less evidence will do


@dataclass(frozen=True)
class Basis:
    """The columns that stand for one numeric covariate."""

    log_shift: float | None = None
    knots: np.ndarray | None = None
    levels: np.ndarray | None = None

    @property
    def is_line(self) -> bool:
        return self.log_shift is None and self.knots is None and self.levels is None

    def columns(self, values: np.ndarray) -> np.ndarray:
        if self.levels is not None:
            return (values[:, None] == self.levels).astype(float)
        straight = values if self.log_shift is None else np.log(values.clip(0) + self.log_shift)
        bends = [] if self.knots is None else [linear_spline(values, self.knots)]
        return np.column_stack([straight, *bends])

    def describe(self, covariate: Covariate) -> Covariate:
        if self.levels is not None:
            return replace(covariate, form="categories", columns=len(self.levels))
        if self.knots is not None:
            return replace(covariate, form="curve", columns=len(self.knots) - 1)
        return covariate if self.log_shift is None else replace(covariate, form="log")


def choose_bases(sample: Observations, link: Link) -> dict[int, Basis]:
    """By position among the covariates. A straight line stays unless the data reject it."""
    few = sample.thinned(MOST_ROWS)
    numeric = {
        index: few.covariate_block(index)[:, 0] for index, each in enumerate(few.adjusted) if each.form == "line"
    }
    bases = dict.fromkeys(numeric, Basis())
    fit = _PilotFit(few, link) if numeric else None
    for _ in range(min(len(numeric), 2)):  # one covariate's misfit can hide another's
        before = [bases[index].describe(few.adjusted[index]) for index in bases]
        for index, values in numeric.items():
            if len(np.unique(values)) <= 2:
                continue

            def refit(basis: Basis, index: int = index) -> _PilotFit:
                return _PilotFit(expand(few, bases | {index: basis}), link)

            straight = fit if fit and bases[index].is_line else refit(Basis())
            chosen = _choose(straight, refit, values, few.weight, sample.covariate_block(index)[:, 0])
            fit, bases[index] = straight if chosen.is_line else refit(chosen), chosen
        if before == [bases[index].describe(few.adjusted[index]) for index in bases]:
            break
    for index, values in numeric.items():
        if bases[index].levels is None and (values % 1 == 0).all():
            assert fit
            _refuse_unfitted_labels(fit, few.adjusted[index].name, values)
    return bases


def expand(sample: Observations, bases: dict[int, Basis]) -> Observations:
    adjusted = tuple(bases.get(index, Basis()).describe(each) for index, each in enumerate(sample.adjusted))
    if adjusted == sample.adjusted:
        return sample
    blocks = [sample.covariate_block(index) for index in range(len(adjusted))]
    for index, basis in bases.items():
        blocks[index] = basis.columns(blocks[index][:, 0])
    return replace(sample, covariates=np.hstack(blocks), adjusted=adjusted)


def _choose(
    fit: _PilotFit,
    refit: Callable[[Basis], _PilotFit],
    values: np.ndarray,
    weights: np.ndarray,
    every_value: np.ndarray,
) -> Basis:
    """`fit` has the covariate as a line, and `refit` gives it another basis."""
    basis = Basis()
    if (shift := _log_shift(every_value)) is not None:
        line_fails = fit.lack_of_fit(Basis(shift).columns(values))
        if line_fails.is_clear(STRICT_P):
            logged = refit(Basis(shift))
            if logged.lack_of_fit(values[:, None]).share < line_fails.share:
                basis, fit = Basis(shift), logged
    curve = replace(basis, knots=spline_knots(values, weights))
    if fit.lack_of_fit(curve.columns(values)).is_clear(STRICT_P):
        basis, fit = curve, refit(curve)
    levels = np.unique(every_value)
    could_be_labels = (levels % 1 == 0).all() and len(levels) <= min(MOST_COVARIATE_LEVELS, weights.sum() / 2)
    if could_be_labels:
        categories = Basis(levels=levels)
        found = fit.lack_of_fit(categories.columns(values))
        is_few = len(levels) <= FEW_LEVELS
        is_needed = found.p_value < LENIENT_P if is_few else found.p_value < STRICT_P and found.share > LEAST_SHARE
        if (is_needed or (is_few and basis.knots is not None)) and fit.keeps_effect(categories.columns(values)):
            return categories
    return basis


def _refuse_unfitted_labels(fit: _PilotFit, name: str, values: np.ndarray) -> None:
    """Labels cannot be categories if they are too many or lie within the groups, and no line stands in for them."""
    levels, level = np.unique(values, return_inverse=True)
    if len(levels) <= FEW_LEVELS:
        return
    effects = fit.level_effects(level)
    if not (effects.are_clear and effects.are_rough and fit.is_swayed_by(level)):
        return
    raise InputError(
        f"The covariate '{name}' acts as labels: its values have effects of their own, which no line or curve allows "
        f"for, and that sways the answer. Categories must number at most {MOST_COVARIATE_LEVELS} and cut across what "
        f"is compared. Set `cluster: {name}`, which gives each an effect of its own."
    )


def _log_shift(values: np.ndarray) -> float | None:
    """What to add so that zeros have a logarithm. None if there are negative values."""
    if values.min() < 0:
        return None
    return float(values[values > 0].min()) if values.min() == 0 else 1e-300


class _PilotFit:
    """Residuals and terms on the scale where least squares applies, as in a step of Fisher scoring."""

    def __init__(self, sample: Observations, link: Link) -> None:
        predictors = sample.predictors - sample.predictors.mean(axis=0)
        predictors /= predictors.std(axis=0).clip(1e-300)
        self._design = np.hstack([np.eye(sample.group_count)[sample.group], predictors])
        self._compared = sample.group_count + (sample.x is not None)
        self._row = sample.row if sample.splits_rows else None
        self._weights, self._scale = sample.weight, np.ones((len(sample.y), 1))
        linear = self._design @ pilot_fit(self._design, sample.y, sample.weight, link)
        if link.is_identity:
            self._residuals = winsorised(sample.y - linear)
            return
        mean = link.inverse(linear.clip(-12, link.highest))
        slope, variance = link.derivative(mean), link.variance(mean)
        self._residuals = (sample.y - mean) / np.sqrt(variance)
        self._scale = (slope / np.sqrt(variance))[:, None]

    def lack_of_fit(self, further: np.ndarray) -> LackOfFit:
        return self._left.lack_of_fit(further * self._scale)

    @cached_property
    def _left(self) -> Leftover:
        return Leftover.of(self._residuals, self._weights, self._design * self._scale)

    def level_effects(self, level: np.ndarray) -> LevelEffects:
        return self._by_level(self._residuals, level)

    def is_swayed_by(self, level: np.ndarray) -> bool:
        """Whether what is compared clusters by level, or comparing within levels moves its effect."""
        design, weights = self._design * self._scale, self._weights
        spread = np.sqrt(np.average(self._residuals**2, weights=weights))
        for column in range(1, self._compared):
            others = np.column_stack([self._scale, np.delete(design, [0, column], axis=1)])
            compared = design[:, column] - others @ least_squares(others, design[:, column], weights)
            if self._by_level(compared, level).are_clear:
                return True
            shift = LeastSquares.fit(self._residuals, compared[:, None], weights, level).slopes[0]
            if abs(shift) * np.sqrt(weights @ compared**2) > SWAY * spread:
                return True
        return False

    def _by_level(self, values: np.ndarray, level: np.ndarray) -> LevelEffects:
        if self._row is None:
            return LevelEffects.of(values, self._weights, level)
        # A row of events and trials counts once, so that scatter between rows is not put down to the levels.
        _, first, row = np.unique(self._row, return_index=True, return_inverse=True)
        standardised = np.bincount(row, self._weights * values) / np.sqrt(np.bincount(row, self._weights))
        return LevelEffects.of(standardised, np.ones(len(first)), level[first])

    def keeps_effect(self, further: np.ndarray) -> bool:
        """Categories that lie within the groups would swallow the very difference that is asked about."""
        compared, others = np.split(self._design, [self._compared], axis=1)
        adjusted = np.column_stack([others, further])
        with_effect, without = (_rank(each) for each in (np.hstack([compared, adjusted]), adjusted))
        return with_effect - without == self._compared - 1


def _rank(columns: np.ndarray) -> int:
    return int(np.linalg.matrix_rank(columns.T @ columns, hermitian=True, rtol=1e-11))
