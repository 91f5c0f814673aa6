"""A PyTensor graph run as a list of NumPy calls.

PyTensor's own Python mode spends longer checking each elementwise step than a small array takes to compute.
"""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any

import numpy as np
from pytensor.graph import Apply, Constant, Variable
from pytensor.graph.traversal import toposort
from pytensor.tensor.elemwise import Elemwise
from pytensor.tensor.math import Sum
from pytensor.tensor.utils import import_func_from_string

type Cell = list[Any]  # holds one value, as PyTensor's storage does

FEW_TERMS = 4


class Program:
    """Its results may be views of its arguments."""

    def __init__(self, inputs: Sequence[Variable], outputs: Sequence[Variable]) -> None:
        nodes = list(toposort(outputs, blockers=inputs))
        variables = [*inputs, *outputs, *(each for node in nodes for each in (*node.inputs, *node.outputs))]
        cells: dict[Variable, Cell] = {each: [each.data if isinstance(each, Constant) else None] for each in variables}
        last_use = {each: node for node in nodes for each in node.inputs if each.owner and each not in outputs}
        self._inputs, self._outputs = [cells[each] for each in inputs], [cells[each] for each in outputs]
        self._steps = [
            (_step(node, cells), [cells[each] for each in node.inputs if last_use.get(each) is node]) for node in nodes
        ]

    def __call__(self, *arguments: np.ndarray) -> list[np.ndarray]:
        for cell, argument in zip(self._inputs, arguments, strict=True):
            cell[0] = argument
        with np.errstate(all="ignore"):
            for step, spent in self._steps:
                step()
                for cell in spent:  # so that the next step reuses memory that is still in the processor's cache
                    cell[0] = None
        results = [cell[0] for cell in self._outputs]
        for cell in self._inputs:
            cell[0] = None
        return results


def in_stages(stages: Sequence[Sequence[Variable]], output: Variable) -> list[Program]:
    """A program for each set of inputs, which does every step that needs no later ones.

    Each takes the results of the one before, then its own inputs. The last gives `output`.
    """
    stage = {each: number for number, own in enumerate(stages) for each in own}
    uses = [(output, len(stages))]
    for node in toposort([output], blockers=list(stage)):
        latest = max((stage.get(each, 0) for each in node.inputs), default=0)
        stage |= dict.fromkeys(node.outputs, latest)
        uses += [(each, latest) for each in node.inputs if each in stage]
    programs, carried = [], list[Variable]()
    for number, own in enumerate(stages):
        needed = list(dict.fromkeys(each for each, used_in in uses if stage[each] <= number < used_in))
        programs.append(Program([*carried, *own], needed))
        carried = needed
    return programs


def _step(node: Apply, cells: dict[Variable, Cell]) -> Callable[[], None]:
    if not (function := _numpy_function(node)):
        thunk = node.op.make_thunk(node, cells, {each: [True] for each in (*node.inputs, *node.outputs)}, [], "py")
        outputs = [cells[each] for each in node.outputs]
        return partial(_run_afresh, thunk, outputs)
    arguments, result = [cells[each] for each in node.inputs], cells[node.outputs[0]]

    def step() -> None:
        result[0] = np.asarray(function(*[cell[0] for cell in arguments]))

    return step


def _run_afresh(thunk: Callable[[], None], outputs: list[Cell]) -> None:
    """Some operations would write into their last result, which the caller may still hold."""
    for cell in outputs:
        cell[0] = None
    thunk()


def _numpy_function(node: Apply) -> Callable[..., np.ndarray] | None:
    """Of a sum or an elementwise step in double precision, whose type NumPy gets right unaided."""
    if isinstance(node.op, Sum) and node.inputs[0].dtype == node.outputs[0].dtype == "float64":
        return partial(_sum, axes=node.op.axis)
    if not (isinstance(node.op, Elemwise) and node.op.nfunc_spec and len(node.outputs) == 1):
        return None
    if node.outputs[0].dtype not in ("float64", "bool") or all(each.dtype != "float64" for each in node.inputs):
        return None
    name, arity, _ = node.op.nfunc_spec
    function = import_func_from_string(name)
    if arity == len(node.inputs):
        return function
    if function in (np.add, np.multiply) and node.inputs[0].dtype == "float64":
        return lambda *terms: reduce(function, terms)
    return None


def _sum(terms: np.ndarray, axes: tuple[int, ...] | None) -> np.ndarray:
    """Most are over a few entries for each of many draws, which `np.sum` would take a draw at a time."""
    if axes == (terms.ndim - 1,) and 0 < terms.shape[-1] <= FEW_TERMS:
        return reduce(np.add, np.unstack(terms, axis=-1))
    return terms.sum(axes)
