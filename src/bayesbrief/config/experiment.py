"""An analysis with `outcomes`: one analysis for each, and their parts in the decision."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import cast, get_args

from bayesbrief.config.analysis import Role
from bayesbrief.config.strict import RawSettings
from bayesbrief.errors import InputError


@dataclass(frozen=True)
class Outcome:
    name: str
    """Of its own analysis and report."""
    column: str
    role: Role | None


@dataclass(frozen=True)
class Experiment:
    outcomes: list[Outcome]
    question: str | None = None

    @property
    def names(self) -> list[str]:
        return [outcome.name for outcome in self.outcomes]


def settings_by_outcome(settings: RawSettings) -> dict[str, RawSettings]:
    """By column. Empty without `outcomes`, or if it has the wrong shape, which the schema will then explain."""
    outcomes = settings.get("outcomes")
    if isinstance(outcomes, list):
        outcomes = dict.fromkeys(map(str, outcomes))
    if not isinstance(outcomes, dict) or not all(isinstance(keys, dict | None) for keys in outcomes.values()):
        return {}
    shared = settings | {"outcomes": None}
    own = {str(column): {"outcome": column} | (keys or {}) for column, keys in outcomes.items()}
    primary = next((column for column, keys in own.items() if keys.get("role") == "primary"), next(iter(own), None))
    return {
        column: (shared if column == primary else _for_another(shared, keys)) | keys for column, keys in own.items()
    }


def roles_of(outcomes: Mapping[str, RawSettings]) -> list[Role | None]:
    """With no roles, the first outcome is primary."""
    stated = [keys.get("role") for keys in outcomes.values()]
    for column, role in zip(outcomes, stated, strict=True):
        if role is not None and role not in get_args(Role.__value__):
            raise InputError(f"The `role` of outcome '{column}' should be 'primary', 'guardrail' or 'secondary'.")
    if not any(stated):
        return ["primary", *stated[1:]]
    if (count := stated.count("primary")) != 1:
        raise InputError(f"Exactly one of `outcomes` must have `role: primary`, but {count or 'none'} have it.")
    return cast(list[Role | None], stated)


def _for_another(shared: RawSettings, own: RawSettings) -> RawSettings:
    """A shared `impact` is in the primary outcome's terms, and a shared `goal` needs a margin of harm."""
    has_margin = all((shared | own).get(key) for key in ("better", "rope"))
    return shared | {"impact": None} | ({} if has_margin else {"goal": None})
