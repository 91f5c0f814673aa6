"""The continuous family's models of the logarithms, with levels and densities back in the outcome's units."""

from dataclasses import dataclass, replace

import numpy as np

from bayesbrief.data.observations import Observations
from bayesbrief.data.rounding_noise import without_rounding_noise
from bayesbrief.designs.once import once_per_sample
from bayesbrief.families.continuous import CONTINUOUS
from bayesbrief.families.continuous.models import continuous_models
from bayesbrief.families.family import Setup
from bayesbrief.families.positive.limits import censored_points, filled_in, is_censored, measured
from bayesbrief.models.candidate import ModelSet, Quantities, Units

LIKELIHOOD_NAMES = {"normal": "lognormal", "student_t": "log_student_t"}
LARGEST_LOG = 300  # a Cauchy prior reaches further, where exp overflows


@dataclass(frozen=True)
class LogUnits(Units):
    """`centre` and `scale` are those of the logarithms."""

    middle: float | None = None  # of pairs: the log level halfway between before and after

    def levels(self, quantities: Quantities) -> np.ndarray:
        logs = super().levels(quantities)
        if self.middle is not None:
            logs = self.middle + logs - logs.mean(axis=1, keepdims=True)
        return amounts(logs)

    def difference(self, quantities: Quantities) -> np.ndarray:
        levels = self.levels(quantities)
        return (levels[:, 1] - levels[:, 0]) / self.run


def amounts(logs: np.ndarray) -> np.ndarray:
    return np.exp(logs.clip(-LARGEST_LOG, LARGEST_LOG))


@once_per_sample
def logs_of(sample: Observations) -> Observations:
    """For pairs, the log of after over before."""
    if sample.before is None:
        return replace(sample, y=np.log(sample.y))
    ratios = without_rounding_noise(1 + sample.y / sample.before)
    return replace(sample, y=np.log(ratios), before=np.log(sample.before))


@once_per_sample
def filled_logs_of(sample: Observations) -> Observations:
    return filled_in(logs_of(sample))


def filled_amounts(sample: Observations) -> Observations:
    if not is_censored(sample):
        return sample
    y = amounts(filled_logs_of(sample).y)
    return replace(sample, y=y if sample.before is None else sample.before * (y - 1), response={})


def on_log_scale(setup: Setup, logs: Observations) -> Setup:
    reference = np.log(setup.design.reference) if setup.design.relation == "target" else 0.0
    return replace(setup, sample=logs, design=replace(setup.design, reference=reference), family=CONTINUOUS)


def as_recorded(logs: np.ndarray, sample: Observations) -> np.ndarray:
    """On the scale of the sample's `y`. A log ratio becomes the change of the pair that comes nearest to it."""
    if sample.before is None:
        return amounts(logs)
    ratios, first = np.unique(logs_of(sample).y, return_index=True)
    return sample.y[first[np.searchsorted((ratios[1:] + ratios[:-1]) / 2, logs)]]


def log_scale_models(setup: Setup) -> ModelSet:
    sample, logged = setup.sample, on_log_scale(setup, logs_of(setup.sample))
    logs = logged.sample
    models = continuous_models(logged, censored_points(logs, logged.design) if is_censored(sample) else None)
    candidates = [
        replace(
            each,
            name=each.name.replace(each.likelihood, LIKELIHOOD_NAMES[each.likelihood]),
            likelihood=LIKELIHOOD_NAMES[each.likelihood],
            is_about_mean=False,
        )
        for each in models.candidates
    ]
    units = models.units
    middle = None if logs.before is None else float(np.average(logs.before + logs.y / 2, weights=logs.weight))
    return replace(
        models,
        candidates=candidates,
        y=as_recorded(models.y, sample),
        units=LogUnits(units.centre, units.scale, units.x_scale, units.x_shown, middle=middle),
        log_jacobian=_log_jacobian(measured(logs), units.scale) if units.is_density else 0.0,
    )


def _log_jacobian(logs: Observations, scale: float) -> float:
    """From densities of standardised logarithms to densities of the amounts. A limit's probability needs none."""
    log_amounts = logs.y if logs.before is None else logs.before + logs.y
    return float(-logs.weight @ (log_amounts + np.log(scale)))
