"""One of the analyst's own competing models."""

import re
from collections.abc import Iterator, Mapping
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, PositiveFloat

from bayesbrief.config.distribution import parse_distribution
from bayesbrief.config.strict import OneOrMore, Strict
from bayesbrief.errors import InputError

FUNCTIONS = ("C", "exp", "log", "sqrt")
# Formulas can call any Python function, so only these tokens pass: names, 0 and 1, and operators.
_TOKEN = re.compile(r"(?P<name>`[^`]+`|[^\W\d]\w*)(?P<call>\s*\()?|[01]\b|\*(?!\*)|[-+:|/~()\s]|(?P<other>.)", re.S)
_QUOTED = re.compile(r"`[^`]+`")
_SIDES = re.compile(r"((?:`[^`]+`|[^~])*)~?(.*)", re.S)
_MINUS = re.compile(r"((?:`[^`]+`|\[[^\]]*\]|.)+?)(?:\s-\s(.+))?", re.S)
_COEFFICIENT = re.compile(r"((?:`[^`]+`|[^\[])+?)(?:\[(.+)\])?", re.S)


def columns_in(formula: str) -> Iterator[str]:
    """The columns on the right-hand side."""
    for token in _TOKEN.finditer(_sides(formula)[1]):
        if token["name"] and not token["call"]:
            yield token["name"].strip("`")


def left_side(formula: str) -> str:
    return _sides(formula)[0].strip().strip("`")


def renamed_right_side(formula: str, names: Mapping[str, str]) -> str:
    def rename(token: re.Match[str]) -> str:
        return names[token["name"].strip("`")] if token["name"] and not token["call"] else token[0]

    return _TOKEN.sub(rename, _sides(formula)[1])


def parse_difference(text: str) -> list[tuple[str, str | None]]:
    """The term and level of each coefficient in `dose` or `group[treat] - group[ctrl]`."""
    sides = _MINUS.fullmatch(text.strip())
    parts = [_COEFFICIENT.fullmatch(side.strip()) for side in sides.groups() if side] if sides else []
    if not parts or not all(parts):
        raise InputError(f"`difference` is '{text}'. Write one coefficient, or two with ' - ' between them.")
    return [(part[1].replace("`", ""), part[2]) for part in parts if part]


def subtracted_group(difference: str | None, group: str | None) -> str | None:
    """The baseline that `group[treat] - group[ctrl]` implies."""
    _, *subtracted = parse_difference(difference) if difference else [("", None)]
    return next((level for term, level in subtracted if term in (group, f"C({group})")), None)


def _sides(formula: str) -> tuple[str, str]:
    ((left, right), *_) = _SIDES.findall(formula)
    return left, right


def _check_formula(formula: str) -> str:
    for token in _TOKEN.finditer(formula):
        if token["other"] or (token["call"] and token["name"] not in FUNCTIONS):
            raise InputError(
                f"'{token[0]}' is not allowed in a formula. Use column names (in backticks if they hold spaces or "
                f"signs), 0, 1, + - : * / | and the functions {', '.join(FUNCTIONS)}"
            )
    operators = _QUOTED.sub("name", formula)
    if operators.count("~") != 1 or re.search(r"\)\s*\(", operators):
        raise InputError("a formula looks like `iq ~ 0 + group`")
    return formula


def _check_prior(text: str) -> str:
    parse_distribution(text)
    return text


type PriorText = Annotated[str, AfterValidator(_check_prior)]
type Priors = dict[str, PriorText | Priors]


class UserModel(Strict):
    formula: OneOrMore[Annotated[str, AfterValidator(_check_formula)]] = Field(
        description="Bambi formula, or a list: the outcome's first, then others such as `sigma ~ 0 + group`."
    )
    family: Literal["gaussian", "t", "laplace", "gamma", "bernoulli", "poisson", "negativebinomial"] = Field(
        "gaussian", description="The likelihood."
    )
    priors: Priors = Field(description="A proper prior for every term and parameter.")
    links: dict[str, Literal["identity", "log", "logit", "probit"]] = Field({}, description="Link by parameter.")
    weight: PositiveFloat = Field(1, description="Prior weight against the other models.")

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(column for formula in self.formula for column in columns_in(formula)))

    @property
    def is_hierarchical(self) -> bool:
        return any("|" in _QUOTED.sub("name", formula) for formula in self.formula)
