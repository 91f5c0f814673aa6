"""What each term of the analyst's formulas does, for the report to put in words."""

from typing import Any

import numpy as np

from bayesbrief.models.custom_draft import Draft
from bayesbrief.models.custom_terms import Aliases, Slot
from bayesbrief.results.choice import Part, Shape, Term

SHAPES: dict[str, Shape] = {"bs": "spline", "poly": "polynomial", "offset": "offset"}
RESCALINGS = ("center", "scale")


def terms_of(draft: Draft) -> list[Term]:
    return [_term(slot, draft) for slot in draft.slots if slot.term is not None]


def _term(slot: Slot, draft: Draft) -> Term:
    aliases = draft.rows.aliases
    return Term(
        parameter=None if slot.parameter == draft.parent else slot.parameter,
        parts=[_part(component, aliases) for component in slot.components],
        varies_by=sorted(map(aliases.undo, slot.term.term.factor.var_names)) if slot.varies else [],
    )


def _part(component: Any, aliases: Aliases) -> Part:
    function, _, inner = str(component.name).partition("(")
    is_line = not inner or (function in RESCALINGS and "(" not in inner)
    shape = SHAPES.get(function, "line" if is_line else "transformed")
    return Part(
        shape="categories" if component.kind == "categoric" else shape,
        columns=sorted(map(aliases.undo, filter(None, component.var_names))),
        written=aliases.undo(str(component.name)),
        size=int(np.prod(np.shape(component.value)[1:])),
    )
