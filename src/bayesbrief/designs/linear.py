"""The linear predictor that the built-in designs share: a common level, an effect and covariates."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from scipy import special

from bayesbrief.config.prior import Prior
from bayesbrief.data.observations import Observations
from bayesbrief.designs.clusters.models import with_clusters
from bayesbrief.designs.design import Design, Given, Tensor
from bayesbrief.designs.g_computation import Cases
from bayesbrief.designs.link import Link
from bayesbrief.designs.points import ARM, OFFSET, Points, to_points
from bayesbrief.inference.function import LEVEL_SHIFT, SHIFT, Data
from bayesbrief.inference.target import Target
from bayesbrief.models.candidate import Candidate, ModelSet, Units, enumerated, shared_function
from bayesbrief.results.models import Sharing

LINK_LEVEL_SD = 2.5  # on a log or log-odds scale: wide enough for rare events, yet proper when there are none


@dataclass(frozen=True)
class Shape:
    """What fixes the graph of a model. Everything else is data."""

    design: type[Design]
    means: Sharing
    effects: int
    covariates: int
    free_terms: int = 0
    others: int = 0  # groups that only lend their rows


@dataclass(frozen=True)
class LinearDesign:
    sample: Observations
    design: Design
    link: Link
    power: float  # that the likelihood is tempered by
    points: Points
    units: Units
    data: Data
    has_default_width: bool = True  # the prior on the effect is standardised, not stated in the outcome's units

    def shape(self, means: Sharing) -> Shape:
        effects, covariates = self.data["shown"].shape[1], self.points.covariates.shape[2]
        free_terms = self.design.free_columns(self.points.x).shape[2]
        return Shape(type(self.design), means, effects, covariates, free_terms, self.design.others)

    def matrix(self, means: Sharing) -> dict[str, np.ndarray]:
        """The columns, as cells x columns, that each variable of `linear_predictor` multiplies."""
        shape, cells = self.shape(means), self.points.y.shape
        effect = self.design.effect_columns(self.data["shown"], self.points.x)
        blocks = {"common": np.ones((1, 1, 1))} if shape.design.has_free_level else {}
        blocks |= {"effect": effect} if means == "separate" else {}
        blocks |= {"free_terms": self.data["free_columns"]} if shape.free_terms else {}
        blocks |= {"slopes": self.points.covariates}
        return {
            name: np.broadcast_to(block, (*cells, block.shape[2])).reshape(self.points.y.size, -1)
            for name, block in blocks.items()
        }

    def regression(self, means: Sharing) -> tuple[np.ndarray, np.ndarray, dict[str, slice]]:
        """Groups x rows x (the columns of `matrix`, then y), the rows' weights, and each variable's columns.

        The rows are the points, followed by any that stand for pooled covariates.
        """
        points, blocks = self.points, self.matrix(means)
        ends = np.cumsum([block.shape[1] for block in blocks.values()])
        columns = {
            name: slice(end - block.shape[1], end) for (name, block), end in zip(blocks.items(), ends, strict=True)
        }
        y = points.y - points.response.get(OFFSET, 0) if points.pooled else points.y
        rows = np.column_stack([*blocks.values(), y.ravel()]).reshape(*y.shape, -1)
        if not points.pooled:
            return rows, points.weights, columns
        pooled = points.pooled.as_rows(points.response[ARM], points.weights)
        further = np.zeros((*pooled.shape[:2], rows.shape[2]))
        further[..., columns["slopes"]], further[..., -1] = pooled, pooled @ points.pooled.pilot
        return np.hstack([rows, further]), np.hstack([points.weights, np.ones(pooled.shape[:2])]), columns

    def target(self, build: Callable[..., None], structure: tuple[Hashable, ...], starts: list[dict]) -> Target:
        function = shared_function(build, self.data, *structure)
        points = np.array([function.flatten(start) for start in starts])
        solve = enumerated(np.zeros((1, 1))) if "nothing" in function.parameters else None
        return Target(function, self.data, self.power * self.points.weights.ravel(), points, solve, self._cases or dict)

    @cached_property
    def _cases(self) -> Cases | None:
        is_needed = not self.link.is_identity and self.points.covariates.size
        return Cases.of(self.points, self.matrix("separate"), self.link) if is_needed else None

    def with_data(self, **arrays: np.ndarray | float) -> LinearDesign:
        return replace(
            self, data={**self.data, **{name: np.asarray(array, dtype=float) for name, array in arrays.items()}}
        )

    def model_set(self, candidates: list[Candidate], link: Link | None = None) -> ModelSet:
        """`link` is that of the cluster effects, if it is not the design's."""
        points = self.points
        if self.sample.clusters is not None:
            candidates = with_clusters(candidates, self.sample, points, link or self.link, self.has_default_width)
        prior = "flat" if (link or self.link).is_identity else f"Normal(0, {LINK_LEVEL_SD})"
        free = {"free_terms": ("Terms not tested", prior)}
        return ModelSet(
            [replace(each, priors=free | each.priors) for each in candidates],
            y=points.centre + points.scale * points.y.ravel(),
            group=np.repeat(np.arange(len(points.y)), points.y.shape[1]),
            x=points.x_centre + points.x_scale * points.x.ravel() if points.x.size else None,
            units=self.units,
            prior_p_higher=float(special.ndtr(self.data["effect_centre"] / self.data["effect_scale"])),
        )


def linear_design(
    sample: Observations,
    design: Design,
    link: Link,
    prior: Prior,
    default_scale: float,
    power: float = 1.0,
    points: Points | None = None,
) -> LinearDesign:
    """A family whose outcome is more than one number brings its own `points`."""
    points = points or to_points(sample, design, link)
    units = Units(points.centre, points.scale, points.x_scale, design.shown_predictor(sample))

    def standardise_x(x: np.ndarray) -> np.ndarray:
        return (x - points.x_centre) / points.x_scale

    shown = design.shown(sample, standardise_x)
    width = prior.effect_width and prior.effect_width / units.per_effect
    data = {
        "observed": points.y,
        **points.response,
        "x": points.x,
        "covariates": points.covariates,
        "shown": shown,
        "effect_centre": np.asarray((prior.effect_centre or 0.0) / units.per_effect),
        "effect_scale": np.asarray(width or prior.effect_scale or default_scale, dtype=float),
    }
    if points.pooled:
        data |= {"pooled_root": points.pooled.root, "pooled_pilot": points.pooled.pilot}
    if sample.clusters is not None:
        data |= {SHIFT: np.zeros(points.y.shape), LEVEL_SHIFT: np.zeros(())}
    if (free := design.free_columns(points.x)).size:
        at_cells = {"free_columns": free, "compared": design.effect_columns(shown, points.x)}
        data |= {name: each * np.ones((*points.y.shape, 1)) for name, each in at_cells.items()}
        data["is_other"] = 1.0 * (np.arange(sample.group_count) >= sample.group_count - design.others)
        data["free_shown"] = design.free_shown(sample, standardise_x)
    return LinearDesign(sample, design, link, power, points, units, data, has_default_width=not width)


def linear_predictor(
    shape: Shape,
    given: Given,
    common: Tensor,
    effect: Callable[[], Tensor],
    slopes: Callable[[], Tensor],
    has_link: bool = True,
) -> tuple[Tensor, Tensor]:
    """The predictor where levels are reported, and at the observed cells. Priors are declared on demand."""
    levels, cells = common + 0 * given["shown"][:, 0], common
    if shape.means == "separate":
        size = effect()
        levels = common + given["shown"] @ size
        cells = (
            common + given["compared"] @ size
            if shape.free_terms
            else shape.design.at_cells(given, common, size, levels)
        )
    if count := shape.free_terms:
        free = (
            pm.Normal("free_terms", 0, LINK_LEVEL_SD, shape=count) if has_link else pm.Flat("free_terms", shape=count)
        )
        levels, cells = levels + given["free_shown"] @ free, cells + given["free_columns"] @ free
    if shape.covariates:
        coefficients = slopes()
        cells = cells + given["covariates"] @ coefficients
        if ARM in given:
            scatter = pt.sqrt(pt.sum((given["pooled_root"] @ (coefficients - given["pooled_pilot"])) ** 2, -1) + 1e-30)
            cells = cells + given[OFFSET] + given[ARM] * scatter[:, None]
    return (levels + given[LEVEL_SHIFT], cells + given[SHIFT]) if SHIFT in given else (levels, cells)


def link_predictor(shape: Shape, given: Given) -> tuple[Tensor, Tensor]:
    """The same on a log or log-odds scale, with Normal priors."""
    common = given["offset"]
    if shape.design.has_free_level:
        common = common + pm.Normal("common", 0, LINK_LEVEL_SD)
    return linear_predictor(
        shape, given, common, lambda: normal_effect(shape, given), lambda: pm.Normal("slopes", shape=shape.covariates)
    )


def normal_effect(shape: Shape, given: Given) -> Tensor:
    return pm.Normal("effect", given["effect_centre"], given["effect_scale"], shape=shape.effects)


def declare_if_empty() -> None:
    """A model with nothing to estimate gets one idle parameter, fixed at 0, so that it needs no special case."""
    if not pm.modelcontext(None).free_RVs:
        pm.Flat("nothing")


def describe_normal_effect(linear: LinearDesign) -> str:
    centre, scale = (linear.data[name] * linear.units.per_effect for name in ("effect_centre", "effect_scale"))
    return f"Normal({centre:.3g}, {scale:.3g})"
