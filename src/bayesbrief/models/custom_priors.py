"""The analyst's priors as Bambi's, with none left to Bambi's defaults, which do not suit Bayes factors."""

from collections.abc import Iterator
from typing import Any

import bambi as bmb
import numpy as np
import pymc as pm

from bayesbrief.config.distribution import LIMITS, PARAMETERS, Distribution, parse_distribution
from bayesbrief.config.user_model import Priors
from bayesbrief.data.reading import normalise
from bayesbrief.errors import InputError, offer


def bambi_priors(stated: Priors, model: bmb.Model) -> tuple[dict[str, Any], dict[str, tuple[str, str]]]:
    """The priors to give `model`, and their description by PyMC variable name."""
    remaining = dict(_flatten(stated))
    slots = dict(_slots(model))
    for path in remaining:
        if not any(path[: len(slot)] == slot for slot in slots):
            key = ".".join(path)
            raise InputError(f"`priors` has '{key}', which the model lacks. {offer(key, map('.'.join, slots))}")

    priors: dict[str, Any] = {}
    words = {}
    for slot, term in slots.items():
        own = {path[len(slot) :]: text for path, text in remaining.items() if path[: len(slot)] == slot}
        key = ".".join(slot)
        if not own:
            example = "Normal(0, HalfNormal(5))" if "|" in key else "Normal(0, 10)" if term else "Gamma(2, 0.1)"
            raise InputError(
                f"`priors` has nothing for '{key}', and a default prior would make the Bayes factor arbitrary. "
                f'State one, as in `{": {".join(slot)}: "{example}"{"}" * (len(slot) - 1)}`.'
            )
        distribution = parse_distribution(own[()]) if () in own else _by_level(key, own, term)
        if ("|" in key) != isinstance(distribution.arguments.get("sigma"), Distribution) or (
            "|" in key and distribution.name != "Normal"
        ):
            raise InputError(
                f"Check the prior of '{key}'. Terms such as 1|site, and no others, take Normal(0, HalfNormal(5)) "
                "or another prior for sigma in that place."
            )
        (priors.setdefault(slot[0], {}) if len(slot) > 1 else priors)[slot[-1]] = _to_bambi(distribution)
        name, text = "_".join(slot), ", ".join(own.values())
        words[name] = key, text
        if "|" in key:
            words |= {f"{name}_sigma": (f"Spread of {key}", text), f"{name}_offset": (key, "Normal(0, 1) × spread")}
    return priors, words


def _flatten(stated: Priors, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], str]]:
    for key, value in stated.items():
        name = key.strip("()").replace(" ", "") if "|" in key else key
        yield from _flatten(value, (*path, name)) if isinstance(value, dict) else [((*path, name), value)]


def _slots(model: bmb.Model) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Everything that needs a prior, with its formula term if it has one."""
    for name, component in model.parameters.items():
        if not hasattr(component, "terms"):
            yield (name,), None
            continue
        prefix = () if name == model.family.likelihood.parent else (name,)
        yield from (((*prefix, term_name), term) for term_name, term in component.terms.items())


def _by_level(key: str, own: dict[tuple[str, ...], str], term: Any) -> Distribution:
    levels = [str(level) for level in getattr(term, "levels", None) or []]
    stated = {normalise(".".join(path)): parse_distribution(text) for path, text in own.items()}
    if not levels or any(normalise(level) not in stated for level in levels):
        wanted = f"one for each of {', '.join(levels)}, or " if levels else ""
        raise InputError(f"The prior of '{key}' must be {wanted}a single one such as Normal(0, 10).")
    first, *others = each = [stated[normalise(level)] for level in levels]
    if any((other.name, other.arguments.keys()) != (first.name, first.arguments.keys()) for other in others):
        raise InputError(f"The priors of the levels of '{key}' must all be the same kind of distribution.")
    arguments: dict[str, Any] = {name: np.array([one.arguments[name] for one in each]) for name in first.arguments}
    return Distribution(first.name, arguments)


def _to_bambi(distribution: Distribution) -> bmb.Prior:
    arguments = {
        name: _to_bambi(value) if isinstance(value, Distribution) else value
        for name, value in distribution.arguments.items()
    }
    limits = {name: arguments.pop(name) for name in LIMITS if name in set(arguments) - {*PARAMETERS[distribution.name]}}
    if not limits:
        return bmb.Prior(distribution.name, auto_scale=False, **arguments)

    def truncated(name: str, dims: Any = None, **given: Any) -> Any:
        return pm.Truncated(name, getattr(pm, distribution.name).dist(**given), dims=dims, **limits)

    return bmb.Prior(distribution.name, auto_scale=False, dist=truncated, **arguments)
