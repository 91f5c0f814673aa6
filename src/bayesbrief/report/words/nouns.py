"""A column's name as a person would say it: `school_id` holds schools."""

import re

UNNAMED = "unit"
SHORTEST = 3
IRREGULAR = {"person": "people", "child": "children", "mouse": "mice", "sheep": "sheep", "fish": "fish"}
_OF_AN_IDENTIFIER = re.compile(r"(^| )(id|no|nr|num|number|code|name|key)$")


def noun(column: str) -> str:
    words = re.sub(r"[\W\d_]+", " ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column)).strip().lower()
    words = _OF_AN_IDENTIFIER.sub("", words)
    if len(words) < SHORTEST:
        return UNNAMED
    return singular(words)


def singular(words: str) -> str:
    return re.sub(r"(?<=[^aisu])s$", "", re.sub(r"(?<=ch|sh|ss)es$|(?<=x)es$", "", re.sub(r"ies$", "y", words)))


def plural(column: str) -> str:
    start, space, last = noun(column).rpartition(" ")
    if last in IRREGULAR:
        last = IRREGULAR[last]
    elif re.search(r"[^aeiou]y$", last):
        last = last[:-1] + "ies"
    else:
        last += "es" if re.search(r"(s|x|z|ch|sh)$", last) else "s"
    return start + space + last
