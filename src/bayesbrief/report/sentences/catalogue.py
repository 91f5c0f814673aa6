"""How a sentence is looked up."""

from collections.abc import Mapping

type Slot = str | Mapping[str, Slot]
"""A sentence, or several by tag: a verdict, a nuance, a relation or the like. The tag "" stands for any other."""


def say(slot: Slot, *tags: str | None, **values: object) -> str:
    """At each level, the first of `tags` that the slot knows picks the branch."""
    while not isinstance(slot, str):
        slot = slot[next((tag for tag in tags if tag and tag in slot), "")]
    return slot.format(**values)
