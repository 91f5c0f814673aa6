"""One of the analyst's own competing models."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, PositiveFloat

from bayesbrief.config.distribution import parse_distribution
from bayesbrief.config.strict import OneOrMore, Strict
from bayesbrief.errors import InputError

type FamilyName = Literal[
    "gaussian",
    "t",
    "laplace",
    "gamma",
    "lognormal",
    "beta",
    "bernoulli",
    "binomial",
    "poisson",
    "negativebinomial",
    "cumulative",
    "ordinal",
]
type ModelledKind = Literal["continuous", "binary", "count", "ordinal"]

KINDS: dict[str, ModelledKind] = {
    "bernoulli": "binary",
    "binomial": "binary",
    "poisson": "count",
    "negativebinomial": "count",
    "cumulative": "ordinal",
}
FUNCTIONS = ("C", "I", "bs", "center", "exp", "log", "offset", "poly", "scale", "sqrt")
_NAME = r"`[^`]+`|[^\W\d]\w*"
_SETTINGS = r"(?:,\s*(?:(?:df|degree|raw)\s*=\s*)?(?:\d\d?|True|False)\s*)+(?=\))"
# Formulas can call any Python function, so only these tokens pass: names, 0 and 1, operators and a curve's settings.
_TOKEN = re.compile(
    rf"(?P<name>{_NAME})(?P<call>\s*\()?|[01]\b|\*(?!\*)|[-+:|/~()\s]|(?P<settings>{_SETTINGS})|(?P<other>.)", re.S
)
# Outside I(), `x**2` means x crossed with itself, which is x.
_POWER = re.compile(rf"\bI\(\s*({_NAME})\s*\*\*\s*\d\s*\)")
_CURVE = re.compile(r"\b(?:bs|poly)\((?:[^(),]|\([^(),]*\))+$")
_LOGGED = re.compile(rf"\s*log\(\s*({_NAME})\s*\)\s*")
_OUT_OF = re.compile(rf"\s*(?:p|prop|proportion)\(\s*({_NAME})\s*,\s*({_NAME})\s*\)\s*")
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
    """The column or parameter, without any `log()` or `p()` around it."""
    left = _sides(formula)[0]
    wrapped = _LOGGED.fullmatch(left) or _OUT_OF.fullmatch(left)
    return (wrapped[1] if wrapped else left).strip().strip("`")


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
    left, right = _sides(formula)
    checked = f"y ~{right}" if _OUT_OF.fullmatch(left) else formula
    checked = _POWER.sub(r"I(\1)", checked)
    for token in _TOKEN.finditer(checked):
        is_stray = token["settings"] and not _CURVE.search(_QUOTED.sub("name", checked[: token.start()]))
        if token["other"] or is_stray or (token["call"] and token["name"] not in FUNCTIONS):
            raise InputError(
                f"'{token[0]}' is not allowed in a formula. Use column names (in backticks if they hold spaces or "
                f"signs), 0, 1, + - : * / | and the functions {', '.join(FUNCTIONS)}. Write a curve as `bs(x, df=5)`, "
                "`poly(x, 2)` or `I(x**2)`"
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
    family: FamilyName = Field("gaussian", description="The likelihood.")
    priors: Priors = Field({}, description="Proper priors by term and parameter. Those left out are automatic.")
    links: dict[str, Literal["identity", "log", "logit", "probit"]] = Field({}, description="Link by parameter.")
    weight: PositiveFloat = Field(1, description="Prior weight against the other models.")

    @property
    def likelihood(self) -> str:
        """Bambi's name. A Normal model of log(y) is a lognormal one of y, whose density includes the Jacobian."""
        if self.family == "gaussian" and _LOGGED.fullmatch(self.response):
            return "lognormal"
        return "cumulative" if self.family == "ordinal" else self.family

    @property
    def kind(self) -> ModelledKind:
        return KINDS.get(self.likelihood, "continuous")

    @property
    def is_density(self) -> bool:
        return self.kind == "continuous"

    @property
    def is_amount(self) -> bool:
        return self.kind in ("continuous", "count")

    @property
    def response(self) -> str:
        return _sides(self.formula[0])[0] if self.formula else ""

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(column for formula in self.formula for column in columns_in(formula)))

    @property
    def is_hierarchical(self) -> bool:
        return any("|" in _QUOTED.sub("name", formula) for formula in self.formula)


def implied_kind(models: Mapping[str, UserModel]) -> ModelledKind | None:
    """Only the kinds that the data alone never imply."""
    return next((model.kind for model in models.values() if model.kind in ("count", "ordinal")), None)


def check_models(models: Mapping[str, UserModel], outcome: str | None, trials: str | None) -> None:
    """Their likelihoods can be compared only if all are of the same observations, by the same measure."""
    for name, model in models.items():
        if not model.formula or left_side(model.formula[0]) != outcome:
            raise InputError(f"the formula of model '{name}' must start with the outcome: `{outcome} ~ ...`")
        if outcome in model.columns:
            raise InputError(f"model '{name}' has the outcome on both sides, so it would predict it from itself")
        if _LOGGED.fullmatch(model.response) and model.family != "gaussian":
            raise InputError(f"model '{name}' takes the outcome's logarithm, which only the gaussian family can")
        out_of = _OUT_OF.fullmatch(model.response)
        if out_of and out_of[2].strip("`") != trials:
            raise InputError(f"model '{name}' counts events out of a total, so set `trials: {out_of[2].strip('`')}`")
    for (name, model), (other_name, other) in pairwise(models.items()):
        both = f"models '{name}' ({model.family}) and '{other_name}' ({other.family}) cannot be compared"
        if model.kind != other.kind and "continuous" in (model.kind, other.kind):
            raise InputError(
                f"{both}: one gives each value a density, which changes with the unit, and the other a probability. "
                "Keep the families of one kind of outcome"
            )
        if model.kind != other.kind:
            raise InputError(f"{both}: they are for {model.kind} and {other.kind} outcomes. Keep those of one kind")
        if trials and model.kind == "binary" and model.family != other.family:
            raise InputError(f"{both}: one is of single trials and the other of each row's total. Use one for both")
