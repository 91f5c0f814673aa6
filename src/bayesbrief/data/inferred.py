"""What an earlier run inferred, and how much of it still applies."""

from bayesbrief.records import Record

_ROLE_BEHIND = {"baseline": "group", "kind": "outcome", "event": "outcome", "rounding": "outcome"}


def still_applying(earlier: Record | None, source: Record) -> Record:
    """Each choice stands for as long as the column that it is about keeps its role."""
    if not earlier:
        return {}
    return {key: earlier[key] for key, role in _ROLE_BEHIND.items() if is_same_role(role, earlier["source"], source)}


def is_same_role(role: str, source: Record, other: Record) -> bool:
    """`group_columns` hold both roles, and keep them when a column joins or leaves."""
    first, second = _columns(role, source), _columns(role, other)
    return first == second or bool(first & second)


def _columns(role: str, source: Record) -> set[str]:
    names = source["group"] if isinstance(source["group"], list) else [source[role]]
    return {" ".join(name.casefold().split()) for name in names if name}
