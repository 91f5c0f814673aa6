"""What every design hands to inference."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

import numpy as np
import pymc as pm
import pytensor

from bayesbrief.inference.function import Data, ModelFunction
from bayesbrief.inference.target import Exact, Target
from bayesbrief.inference.weights import log_sum_exp
from bayesbrief.results.models import Sharing

type Quantities = dict[str, np.ndarray]

SHARINGS: tuple[Sharing, Sharing] = ("equal", "separate")
_FUNCTIONS: dict[Hashable, ModelFunction] = {}


@dataclass(frozen=True)
class Coefficient:
    """What reports call a variable of the analyst's own model, and each of its entries."""

    name: str
    levels: list[str] = field(default_factory=list)

    @property
    def labels(self) -> list[str]:
        return [f"{self.name}[{level}]" for level in self.levels] or [self.name]


@dataclass(frozen=True, eq=False)
class Candidate:
    """One model. It reports `level`, and may report `effect`, `spread` and `nu`, all standardised."""

    name: str
    likelihood: str
    means: Sharing
    spreads: Sharing
    target: Target
    priors: dict[str, tuple[str, str]]  # by variable: what it is, and its prior, in words
    weight: float = 1.0
    needs_nuts: bool = False
    coefficients: dict[str, Coefficient] = field(default_factory=dict)  # by variable; own models only
    is_partial: bool = False  # the difference is one coefficient, and other terms add to it in some rows
    is_about_mean: bool = True  # false where `level` is a median or the like, whatever the likelihood
    is_constant_effect: bool = True  # false where the effect changes over time or between cuts
    varies_by_cluster: bool = False  # `effect` is then the mean of the clusters' own

    @property
    def has_difference(self) -> bool:
        return self.means == "separate"


@dataclass(frozen=True)
class Units:
    """From standardised quantities back to the user's."""

    centre: float = 0.0
    scale: float = 1.0
    x_scale: float = 1.0
    x_shown: np.ndarray | None = None  # with a predictor: where `level` is taken; the first two give the slope
    is_density: bool = False  # densities change with the unit; probabilities do not

    def levels(self, quantities: Quantities) -> np.ndarray:
        return self.centre + self.scale * quantities["level"]

    def difference(self, quantities: Quantities) -> np.ndarray:
        if "difference" in quantities:
            return quantities["difference"]
        return self.scale * (quantities["level"][:, 1] - quantities["level"][:, 0]) / self.run

    @property
    def run(self) -> float:
        return 1 if self.x_shown is None else self.x_shown[1] - self.x_shown[0]

    @property
    def per_effect(self) -> float:
        return self.scale / self.x_scale


@dataclass(frozen=True)
class ModelSet:
    """Models of the same observed cells, which are described here in the user's units."""

    candidates: list[Candidate]
    y: np.ndarray
    group: np.ndarray
    x: np.ndarray | None = None
    units: Units = field(default_factory=Units)
    prior_p_higher: float | None = None  # known when the models have an `effect` with a scalable prior
    log_jacobian: float = 0.0  # of all observations, where the models are of a transformed outcome


def shared_function(build: Callable[..., None], data: Data, *structure: Hashable) -> ModelFunction:
    """The function of the model that `build(*structure, given)` declares, made once per process."""
    key = (build, structure, tuple(data))
    if key not in _FUNCTIONS:
        # The transforms keep every built-in parameter in range, and nobody reads where a variable was made.
        with pm.Model(check_bounds=False) as model, pytensor.config.change_flags(traceback__limit=0):
            build(*structure, {name: pm.Data(name, values) for name, values in data.items()})
        _FUNCTIONS[key] = ModelFunction(model, key=_lasting_key(build, structure, model))
    return _FUNCTIONS[key]


def _lasting_key(build: Callable[..., None], structure: tuple[Hashable, ...], model: pm.Model) -> str | None:
    """None for a model from outside the package, whose code could change unseen."""
    types = [(shared.name, shared.type) for shared in model.data_vars]
    is_built_in = build.__module__.startswith("bayesbrief.")
    return repr((build.__module__, build.__qualname__, structure, types)) if is_built_in else None


def enumerated(support: np.ndarray) -> Callable[[Target, int], Exact]:
    """The exact solution when the prior spreads evenly over a few points."""

    def solve(target: Target, seed: int) -> Exact:
        log_joint = target.log_density(support) - np.log(len(support))
        return Exact(support, log_joint, float(log_sum_exp(log_joint)), is_discrete=True)

    return solve
