"""Priors written as `Normal(100, 35)`. The text is parsed, never evaluated."""

import ast
from dataclasses import dataclass
from math import isfinite

from bayesbrief.errors import InputError, offer

PARAMETERS = {
    "Normal": ("mu", "sigma"),
    "StudentT": ("nu", "mu", "sigma"),
    "Cauchy": ("alpha", "beta"),
    "Laplace": ("mu", "b"),
    "Logistic": ("mu", "s"),
    "Uniform": ("lower", "upper"),
    "HalfNormal": ("sigma",),
    "HalfStudentT": ("nu", "sigma"),
    "HalfCauchy": ("beta",),
    "Exponential": ("lam",),
    "Gamma": ("alpha", "beta"),
    "InverseGamma": ("alpha", "beta"),
    "LogNormal": ("mu", "sigma"),
    "Beta": ("alpha", "beta"),
}
LIMITS = ("lower", "upper")


@dataclass(frozen=True)
class Distribution:
    name: str
    arguments: dict[str, float | Distribution]


def parse_distribution(text: str) -> Distribution:
    try:
        return _from_call(ast.parse(text.strip(), mode="eval").body)
    except SyntaxError:
        raise InputError(f"'{text}' is not a prior. Write one such as Normal(100, 35)") from None


def _from_call(node: ast.expr) -> Distribution:
    call = node if isinstance(node, ast.Call) else ast.Call(node, [], [])
    name = ast.unparse(call.func)
    if name in ("Flat", "HalfFlat"):
        raise InputError("a flat prior makes the Bayes factor arbitrary. State a proper one, such as Normal(100, 35)")
    if name not in PARAMETERS:
        raise InputError(f"'{name}' is not a known distribution. {offer(name, PARAMETERS, are_private=False)}")
    expected = PARAMETERS[name]
    given = [*zip(expected, call.args, strict=False), *((str(word.arg), word.value) for word in call.keywords)]
    arguments = {key: _argument(value) for key, value in given}
    complete = set(expected) <= set(arguments) <= {*expected, *LIMITS}
    if not complete or len(arguments) != len(call.args) + len(call.keywords):
        raise InputError(f"'{ast.unparse(node)}' must be written {name}({', '.join(expected)})")
    for key, value in arguments.items():
        may_be_negative = key in ("mu", *LIMITS) or (name, key) == ("Cauchy", "alpha")
        if isinstance(value, float) and value <= 0 and not may_be_negative:
            raise InputError(f"`{key}` in '{ast.unparse(node)}' must be above 0")
    low, high = (arguments.get(key) for key in LIMITS)
    if isinstance(low, float) and isinstance(high, float) and low >= high:
        raise InputError(f"`lower` in '{ast.unparse(node)}' must be below `upper`")
    return Distribution(name, arguments)


def _argument(node: ast.expr) -> float | Distribution:
    if isinstance(node, ast.Call):
        return _from_call(node)
    try:
        number = float(ast.literal_eval(node))
    except ValueError, TypeError:
        number = float("nan")
    if not isfinite(number):
        raise InputError(f"'{ast.unparse(node)}' in a prior must be a plain number")
    return number
