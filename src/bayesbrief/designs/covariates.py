"""How each numeric covariate enters the models. Its values decide, never its name."""

from dataclasses import dataclass, replace

import numpy as np

from bayesbrief.data.observations import Covariate, Observations
from bayesbrief.data.rows import MOST_COVARIATE_LEVELS
from bayesbrief.designs.lack_of_fit import LackOfFit, linear_spline, spline_knots, winsorised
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
    for _ in range(min(len(numeric), 2)):  # one covariate's misfit can hide another's
        before = [bases[index].describe(few.adjusted[index]) for index in bases]
        for index, values in numeric.items():
            if len(np.unique(values)) > 2:
                bases[index] = _choose(expand(few, bases | {index: Basis()}), index, values, sample, link)
        if before == [bases[index].describe(few.adjusted[index]) for index in bases]:
            break
    for index, values in numeric.items():
        if bases[index].levels is None and (values % 1 == 0).all():
            _refuse_unfitted_labels(expand(few, bases), index, values, link)
    return bases


def expand(sample: Observations, bases: dict[int, Basis]) -> Observations:
    adjusted = tuple(bases.get(index, Basis()).describe(each) for index, each in enumerate(sample.adjusted))
    if adjusted == sample.adjusted:
        return sample
    blocks = [sample.covariate_block(index) for index in range(len(adjusted))]
    for index, basis in bases.items():
        blocks[index] = basis.columns(blocks[index][:, 0])
    return replace(sample, covariates=np.hstack(blocks), adjusted=adjusted)


def _choose(sample: Observations, index: int, values: np.ndarray, whole: Observations, link: Link) -> Basis:
    every_value = whole.covariate_block(index)[:, 0]
    basis, fit = Basis(), _PilotFit(sample, link)
    if (shift := _log_shift(every_value)) is not None:
        logged = _PilotFit(expand(sample, {index: Basis(shift)}), link)
        line_fails = fit.lack_of_fit(Basis(shift).columns(values))
        log_fails = logged.lack_of_fit(values[:, None])
        if line_fails.is_clear(STRICT_P) and log_fails.share < line_fails.share:
            basis, fit = Basis(shift), logged
    curve = replace(basis, knots=spline_knots(values, sample.weight))
    if fit.lack_of_fit(curve.columns(values)).is_clear(STRICT_P):
        basis, fit = curve, _PilotFit(expand(sample, {index: curve}), link)
    levels = np.unique(every_value)
    could_be_labels = (levels % 1 == 0).all() and len(levels) <= min(MOST_COVARIATE_LEVELS, sample.weight.sum() / 2)
    if could_be_labels:
        categories = Basis(levels=levels)
        found = fit.lack_of_fit(categories.columns(values))
        is_few = len(levels) <= FEW_LEVELS
        is_needed = found.p_value < LENIENT_P if is_few else found.p_value < STRICT_P and found.share > LEAST_SHARE
        if (is_needed or (is_few and basis.knots is not None)) and fit.keeps_effect(categories.columns(values)):
            return categories
    return basis


def _refuse_unfitted_labels(sample: Observations, index: int, values: np.ndarray, link: Link) -> None:
    """Labels cannot be categories if they are too many or lie within the groups, and no line stands in for them."""
    levels, level = np.unique(values, return_inverse=True)
    if len(levels) <= FEW_LEVELS:
        return
    fit = _PilotFit(sample, link)
    effects = fit.level_effects(level)
    if not (effects.are_clear and effects.are_rough and fit.is_swayed_by(level)):
        return
    name = sample.adjusted[index].name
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
        return LackOfFit.test(self._residuals, self._weights, self._design * self._scale, further * self._scale)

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
