"""One of the analyst's models as Bambi reads it, before it has priors."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Self

import bambi as bmb
import numpy as np
import pandas as pd

from bayesbrief.config.user_model import UserModel
from bayesbrief.errors import InputError, offer, private
from bayesbrief.models.custom_priors import Prior, for_bambi
from bayesbrief.models.custom_rows import Rows
from bayesbrief.models.custom_terms import OUTCOME, TRIALS, Aliases, Slot

FUNCTIONS = {"exp": np.exp, "log": np.log, "sqrt": np.sqrt}
MOST_PER_OBSERVATION, FEW_COEFFICIENTS = 0.75, 4
SUPPORTS = {"gamma": (0, np.inf), "lognormal": (0, np.inf), "beta": (0, 1)}  # without their ends


@dataclass(frozen=True, eq=False)
class Draft:
    name: str
    spec: UserModel
    rows: Rows
    slots: list[Slot]
    parent: str  # the parameter that the first formula is for
    links: dict[str, bmb.Link]

    @classmethod
    def of(cls, name: str, spec: UserModel, rows: Rows) -> Self:
        with blamed_on(name, spec, rows.aliases):
            _check_support(spec.likelihood, rows)
            model = _in_bambi(spec, rows)
            stated = ({"mu": "log"} if spec.likelihood == "gamma" else {}) | spec.links
            if unknown := stated.keys() - model.family.link.keys():
                choices = offer(min(unknown), model.family.link, are_private=False)
                raise InputError(f"`links` has '{min(unknown)}'. {choices}")
            links = model.family.link | {parameter: bmb.Link(link) for parameter, link in stated.items()}
            slots = rows.aliases.slots(model)
            if not any(slot.term is not None or slot.is_level for slot in slots):
                raise InputError("its formula has no terms. Write `~ 1` for one level in every row.")
            for slot in slots:
                if slot.term is not None:
                    _check_term(slot, rows)
        return cls(name, spec, rows, slots, model.family.likelihood.parent, links)

    @property
    def of_mean(self) -> list[Slot]:
        return [slot for slot in self.slots if slot.parameter == self.parent]

    @property
    def free(self) -> list[Slot]:
        """Those that need a prior."""
        return [slot for slot in self.slots if not slot.is_offset]

    @property
    def log_offsets(self) -> list[Slot]:
        """Those that multiply the outcome."""
        is_logged = self.links[self.parent].name == "log"
        return [slot for slot in self.of_mean if slot.is_offset and is_logged]

    @property
    def thresholds(self) -> int:
        return len(self.rows.answers) - 1 if self.spec.likelihood == "cumulative" else 0

    def built(self, priors: dict[Slot, Prior]) -> bmb.Model:
        model = _in_bambi(self.spec, self.rows, link=self.links, priors=for_bambi(priors, self.thresholds))
        for slot in self.rows.aliases.slots(model):
            if "/" in slot.path[-1]:
                slot.term.alias = slot.variable
        model.build()
        return model


@contextmanager
def blamed_on(name: str, spec: UserModel, aliases: Aliases) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"Model '{name}': {error}") from None
    except Exception as error:  # Bambi and its formula parser raise many types for a bad formula
        reason = private(f": {aliases.undo(str(error))}", ". `bayesbrief check` says why.")
        raise InputError(f"Model '{name}': Bambi cannot build `{'; '.join(spec.formula)}`{reason}") from None


def _in_bambi(spec: UserModel, rows: Rows, **options: Any) -> bmb.Model:
    family, frame, response = spec.likelihood, rows.frame, OUTCOME
    if rows.has_totals:
        response = f"p({OUTCOME}, {TRIALS})"
    elif family == "binomial":
        family = "bernoulli"
    elif family == "cumulative":
        frame = frame.assign(**{OUTCOME: pd.Categorical(rows.y, ordered=True)})
    # Bambi warns that an ordinal model has no intercept, and NumPy of values that the caller checks.
    with warnings.catch_warnings(action="ignore"):
        return bmb.Model(
            bmb.Formula(*rows.aliases.formulas(spec.formula, response)),
            frame,
            family,
            center_predictors=False,  # so that the intercept's prior is on the intercept as written
            auto_scale=False,
            extra_namespace=FUNCTIONS,
            **options,
        )


def _check_term(slot: Slot, rows: Rows) -> None:
    if not np.isfinite(slot.values).all():
        raise InputError(
            f"`{slot.key[-1]}` has no finite value in some rows, as with the logarithm of 0. Change the term, or "
            "leave those rows out with `where`."
        )
    coefficients, observations = slot.values.shape[1], rows.weights @ rows.trials
    if coefficients > max(MOST_PER_OBSERVATION * observations, FEW_COEFFICIENTS):
        raise InputError(
            f"`{slot.key[-1]}` takes {coefficients:,} coefficients for {observations:,.0f} observations, which would "
            "only repeat them. Text and dates enter as categories: give a time as a number, such as days, and let "
            "many small units vary with `(1|column)`."
        )


def _check_support(family: str, rows: Rows) -> None:
    if len(rows.answers) < 2 and not rows.has_totals and family not in ("bernoulli", "binomial", "poisson"):
        raise InputError("the outcome is the same in every row, so there is nothing to explain.")
    low, high = SUPPORTS.get(family, (-np.inf, np.inf))
    if outside := rows.weights[(rows.y <= low) | (rows.y >= high)].sum():
        allowed = "above 0" if high == np.inf else "between 0 and 1, with neither end"
        raise InputError(
            f"the family '{family}' is for values {allowed}, and the outcome is outside that in {outside:,.0f} of "
            f"{rows.weights.sum():,.0f} rows. Use another family, such as gaussian."
        )
