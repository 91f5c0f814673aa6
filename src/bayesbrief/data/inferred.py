"""What an earlier run inferred, and how much of it still applies."""

from typing import Literal

from bayesbrief.results.data import Inferred, InferredKey, Roles

type Role = Literal["outcome", "group"]

_ROLE_BEHIND: dict[InferredKey, Role] = {
    "baseline": "group",
    "kind": "outcome",
    "event": "outcome",
    "rounding": "outcome",
    "at_least": "outcome",
    "horizon": "outcome",
}


def applying_keys(earlier: Inferred, roles: Roles) -> list[InferredKey]:
    """Each choice stands for as long as the column that it is about keeps its role."""
    return [key for key, role in _ROLE_BEHIND.items() if is_same_role(role, earlier.source, roles)]


def still_applying(earlier: Inferred | None, roles: Roles) -> Inferred | None:
    if earlier is None:
        return None
    lapsed = _ROLE_BEHIND.keys() - applying_keys(earlier, roles)
    return earlier.changed(**dict.fromkeys(lapsed))


def is_same_role(role: Role, roles: Roles, other: Roles) -> bool:
    """`group_columns` hold both roles, and keep them when a column joins or leaves."""
    first, second = _columns(role, roles), _columns(role, other)
    return first == second or bool(first & second)


def _columns(role: Role, roles: Roles) -> set[str]:
    names = roles.group if isinstance(roles.group, list) else [getattr(roles, role)]
    return {" ".join(name.casefold().split()) for name in names if name}
