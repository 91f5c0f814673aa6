"""What a column's name suggests about its values."""

import re

from bayesbrief.data.timeline import words_of

_INDIVIDUALS = (
    "subject|subj|participant|patient|person|user|customer|client|student|player|visitor|respondent|employee|animal"
    "|mouse|pair|member|account"
)
_SUFFIX = " ?(id|no|nr|num|number|code|name)?"
_INDIVIDUAL_NAME = re.compile(rf"({_INDIVIDUALS}){_SUFFIX}|[pus]?id|uuid|name")
_ID_NAME = re.compile(r".* (id|uuid|key)|id .*")


def names_individuals(column: str) -> bool:
    """Not by their names, which people share."""
    words = words_of(column)
    return bool(_INDIVIDUAL_NAME.fullmatch(words)) and not words.endswith("name")


def is_identifier_name(column: str) -> bool:
    return any(pattern.fullmatch(words_of(column)) for pattern in (_INDIVIDUAL_NAME, _ID_NAME))
