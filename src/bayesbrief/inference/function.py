"""A pm.Model's own densities as NumPy functions of many draws at once.

Compiling to machine code would take seconds per model. These functions are ready in a tenth of a
second, and take the data as inputs, so that one serves every refit.
"""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import Any

import numpy as np
import pymc as pm
import pytensor
from pymc.logprob.utils import local_check_parameter_to_ninf_switch, local_remove_check_parameter
from pytensor.compile import Mode
from pytensor.graph import Apply, FunctionGraph, Variable, graph_replace, vectorize_graph
from pytensor.graph.rewriting.basic import MergeOptimizer, in2out, node_rewriter
from pytensor.scalar import ScalarOp
from pytensor.tensor.elemwise import Elemwise
from pytensor.tensor.rewriting import basic
from pytensor.tensor.rewriting.math import local_batched_matmul_to_core_matmul_with_reshape, local_pow_specialize

from bayesbrief.inference import modes
from bayesbrief.inference.graph_cache import remembered
from bayesbrief.inference.program import Program, in_stages

type Data = Mapping[str, np.ndarray]
type OfShifts = Callable[[np.ndarray], np.ndarray]  # log-likelihoods, from what is added to the linear predictor

SHIFT, LEVEL_SHIFT = "shift", "level_shift"  # the data through which random effects enter a linear predictor
PER_DRAW = (SHIFT, LEVEL_SHIFT, "effect_scale")  # in a model that has them, these may differ from draw to draw
FEW_PARAMETERS = 12
NUMPY_MODE = Mode(linker="py", optimizer=None)
# PyTensor's full optimiser costs more time than it saves here; these few make a call five times faster.
CHEAP_REWRITES = (
    local_pow_specialize,
    basic.constant_folding,
    basic.local_second_to_alloc,
    basic.local_useless_alloc,
    basic.local_useless_elemwise,
    basic.local_useless_switch,
    basic.local_view_op,
)


class NumpyOp(ScalarOp):
    """An elementwise step that a NumPy function does fastest, though that cannot be differentiated or compiled.

    `nfunc_spec` names the function.
    """

    @abstractmethod
    def differentiable(self, *inputs: Any) -> Variable:
        """The same in PyTensor's own operations."""


@node_rewriter([Elemwise])
def _spelt_out(_: FunctionGraph, node: Apply) -> list[Variable] | None:
    op = node.op.scalar_op
    return [op.differentiable(*node.inputs)] if isinstance(op, NumpyOp) else None


@dataclass(frozen=True)
class Parameter:
    """Where one free variable sits in the flat, unconstrained vector."""

    value: Variable
    columns: slice

    def take(self, points: np.ndarray) -> np.ndarray:
        return points[..., self.columns].reshape((*points.shape[:-1], *self.value.type.shape))


@dataclass(frozen=True)
class BatchedGraph:
    inputs: list[Variable]
    outputs: list[Variable]
    ranks: list[int]  # of the outputs, for one draw


class ModelFunction:
    """`quantities` names the variables to report; `points` is always draws x dimension.

    A model that the package's code and a `key` determine has its graph kept between runs.
    """

    def __init__(
        self, model: pm.Model, quantities: Mapping[str, Variable] | None = None, key: str | None = None
    ) -> None:
        self.model, self._key = model, key
        self.parameters: dict[str, Parameter] = {}
        self.dimension = 0
        # Quasi-random draws are most accurate in their first coordinate, so the parameter of interest leads.
        variables = sorted(model.free_RVs, key=lambda variable: variable.name != "effect")
        for variable in variables:
            value = model.rvs_to_values[variable]
            start, self.dimension = self.dimension, self.dimension + prod(value.type.shape)
            self.parameters[variable.name] = Parameter(value, slice(start, self.dimension))

        self.reported = quantities or {each.name: each for each in (*model.free_RVs, *model.deterministics)}

    def log_densities(self, points: np.ndarray, data: Data) -> tuple[np.ndarray, np.ndarray]:
        """The log prior (draws) and the pointwise log-likelihood (draws x observed cells)."""
        pointwise, *priors = self._with_likelihood(points, data)
        return np.sum(priors, axis=0), pointwise.reshape(len(points), -1)

    def shifted_likelihood(self, data: Data) -> Callable[[np.ndarray], OfShifts]:
        """The pointwise log-likelihood, given the points and then their SHIFT. Nothing is worked out twice."""
        of_data, of_points, of_shifts = self._stages
        known = of_data(*(data[each.name] for each in self.model.data_vars if each.name not in self._per_draw))

        def given(points: np.ndarray) -> OfShifts:
            values = (parameter.take(points) for parameter in self.parameters.values())
            others = (own for name, own in self._by_draw(data, len(points)).items() if name != SHIFT)
            held = of_points(*known, *values, *others)
            return lambda shifts: of_shifts(*held, shifts)[0].reshape(len(points), -1)

        return given

    def for_sum(self, weights: np.ndarray) -> ModelFunction:
        """One that may share out the density between the prior and the cells as it likes, given their weights."""
        return self

    def plateaus(self, mode: modes.Mode) -> list[modes.Mode]:
        """Regions away from the main mode that hold some mass without being peaks."""
        return []

    def prior_terms(self, points: np.ndarray, data: Data) -> dict[str, np.ndarray]:
        return dict(zip(self.parameters, self._priors(points, data), strict=True))

    def quantities(self, points: np.ndarray, data: Data) -> dict[str, np.ndarray]:
        return dict(zip(self.reported, map(np.array, self._quantities(points, data)), strict=True))

    def graph(self, point: Variable, data: Mapping[str, Any], weights: np.ndarray) -> Variable:
        """The log density of one symbolic point, for a sampler that takes gradients. Data may be symbolic too."""
        pointwise, *priors = self._density_graphs
        total = sum(priors) + pointwise.ravel() @ pytensor.shared(weights)
        graph = FunctionGraph(outputs=[graph_replace(total, self.inputs(point, data), strict=False)], clone=False)
        in2out(_spelt_out, local_check_parameter_to_ninf_switch).rewrite(graph)
        return graph.outputs[0]

    def inputs(self, point: Variable, data: Mapping[str, Any]) -> dict[Variable, Variable]:
        inputs = {each.value: point[each.columns].reshape(each.value.type.shape) for each in self.parameters.values()}
        for shared in self.model.data_vars:
            given = data[shared.name]
            inputs[shared] = given if isinstance(given, Variable) else pytensor.shared(given)
        return inputs

    def flatten(self, values: Mapping[str, np.ndarray | float]) -> np.ndarray:
        """One point from unconstrained values by variable name; those not given are 0."""
        point = np.zeros(self.dimension)
        for name, parameter in self.parameters.items():
            point[parameter.columns] = np.ravel(values.get(name, 0))
        return point

    @cached_property
    def _per_draw(self) -> dict[str, int]:
        """The ranks of those data, for one draw."""
        return {name: self.model[name].ndim for name in PER_DRAW} if SHIFT in self.model else {}

    def _by_draw(self, data: Data, draws: int) -> dict[str, np.ndarray]:
        return {
            name: np.broadcast_to(data[name], (draws, *data[name].shape[data[name].ndim - rank :]))
            for name, rank in self._per_draw.items()
        }

    @cached_property
    def _stages(self) -> list[Program]:
        values, rest = self._batched.inputs[: len(self.parameters)], self._batched.inputs[len(self.parameters) :]
        data = {shared.name: each for shared, each in zip(self.model.data_vars, rest, strict=True)}
        by_draw = {name: data.pop(name) for name in self._per_draw}
        shift = by_draw.pop(SHIFT)
        return in_stages([list(data.values()), [*values, *by_draw.values()], [shift]], self._batched.outputs[0])

    @cached_property
    def _with_likelihood(self) -> Callable[[np.ndarray, Data], list[np.ndarray]]:
        return self._compile(slice(0, 1 + len(self.parameters)))

    @cached_property
    def _priors(self) -> Callable[[np.ndarray, Data], list[np.ndarray]]:
        return self._compile(slice(1, 1 + len(self.parameters)))

    @cached_property
    def _quantities(self) -> Callable[[np.ndarray, Data], list[np.ndarray]]:
        return self._compile(slice(1 + len(self.parameters), None))

    @cached_property
    def _density_graphs(self) -> list[Variable]:
        """The pointwise log-likelihood, then each parameter's log prior."""
        (observed,) = self.model.observed_RVs
        pointwise, *priors = self.model.logp([observed, *(self.model[name] for name in self.parameters)], sum=False)
        return [pointwise, *(term.sum() for term in priors)]

    @cached_property
    def _batched(self) -> BatchedGraph:
        return self._batch() if self._key is None else remembered(self._key, self._batch)

    def _batch(self) -> BatchedGraph:
        outputs = [*self._density_graphs, *self.model.replace_rvs_by_values(list(self.reported.values()))]
        graph = FunctionGraph(outputs=outputs, copy_inputs=False)
        checks = local_check_parameter_to_ninf_switch if self.model.check_bounds else local_remove_check_parameter
        in2out(checks, *CHEAP_REWRITES).rewrite(graph)
        MergeOptimizer().rewrite(graph)
        values = [parameter.value for parameter in self.parameters.values()]
        inputs = {value: value.type.clone(shape=(None, *value.type.shape))() for value in values}
        for shared in self.model.data_vars:
            draws = (None,) if shared.name in self._per_draw else ()
            inputs[shared] = shared.type.clone(shape=(*draws, *shared.type.shape))()
        ranks = [output.ndim for output in outputs]
        batched = FunctionGraph(outputs=vectorize_graph(graph.outputs, inputs), clone=False)
        if self.dimension > FEW_PARAMETERS:  # one product of matrices, in place of one for every draw
            in2out(local_batched_matmul_to_core_matmul_with_reshape).rewrite(batched)
        return BatchedGraph(list(inputs.values()), batched.outputs, ranks)

    def _compile(self, which: slice) -> Callable[[np.ndarray, Data], list[np.ndarray]]:
        program, ranks = Program(self._batched.inputs, self._batched.outputs[which]), self._batched.ranks[which]
        data_names = [shared.name for shared in self.model.data_vars]

        def call(points: np.ndarray, data: Data) -> list[np.ndarray]:
            values = [parameter.take(points) for parameter in self.parameters.values()]
            given = {**data, **self._by_draw(data, len(points))}
            results = program(*values, *(given[name] for name in data_names))
            # An output that depends on no parameter comes back without the axis of draws.
            return [
                result if result.ndim > rank else np.broadcast_to(result, (len(points), *result.shape))
                for result, rank in zip(results, ranks, strict=True)
            ]

        return call
