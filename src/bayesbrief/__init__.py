"""Bayesian model comparison, from a data file to a one-page verdict."""

from typing import TYPE_CHECKING, Any

from bayesbrief.errors import InputError

if TYPE_CHECKING:
    from bayesbrief.api import Decision, Result, compare

__all__ = ["Decision", "InputError", "Result", "compare"]


def __getattr__(name: str) -> Any:
    """The API needs PyMC, which the Snakefile and the command line should not wait for."""
    if name not in __all__:
        raise AttributeError(f"module 'bayesbrief' has no attribute '{name}'")
    from bayesbrief import api

    return getattr(api, name)
