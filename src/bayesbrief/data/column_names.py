"""What a column's name suggests about its values."""

import re

from bayesbrief.data.timeline import words_of

_INDIVIDUALS = (
    "subject|subj|participant|patient|person|user|customer|client|student|player|visitor|respondent|employee|animal"
    "|mouse|pair|member|account"
)
_CLUSTERS = (
    "school|classroom|teacher|batch|site|store|shop|branch|clinic|hospital|ward|cent(re|er)|lab|cage|litter|tank"
    "|plot|plate|farm|herd|village|household|family|team|cluster"
)
_SUFFIX = " ?(id|no|nr|num|number|code|name)?"
_INDIVIDUAL_NAME = re.compile(rf"({_INDIVIDUALS}){_SUFFIX}|[pus]?id|uuid|name")
_CLUSTER_NAME = re.compile(rf"({_CLUSTERS}){_SUFFIX}")
_ID_NAME = re.compile(r".* (id|uuid|key)|id .*")
_CATEGORY_NAME = re.compile(r"(.* )?(region|country|state|species|breed|category|type|group|band|level|grade|segment)")


def names_individuals(column: str) -> bool:
    return bool(_INDIVIDUAL_NAME.fullmatch(words_of(column)))


def is_bare_noun(column: str) -> bool:
    """`customer` may hold kinds of customer, which `customer_id` would not."""
    return bool(re.fullmatch(_INDIVIDUALS, words_of(column)))


def is_identifier_name(column: str) -> bool:
    return names_individuals(column) or bool(_ID_NAME.fullmatch(words_of(column)))


def names_units(column: str) -> bool:
    """Individuals, or the places and batches that they are sampled in."""
    return is_identifier_name(column) or bool(_CLUSTER_NAME.fullmatch(words_of(column)))


def names_categories(column: str) -> bool:
    return bool(_CATEGORY_NAME.fullmatch(words_of(column)))
