"""A column's name as a person would say it: `school_id` holds schools."""

import re

SHORTEST = 3
IRREGULAR = {
    "person": "people",
    "child": "children",
    "mouse": "mice",
    "loaf": "loaves",
    "woman": "women",
    "man": "men",
    "sheep": "sheep",
    "fish": "fish",
}
PLURAL_ENDINGS = {r"ies$": "y", r"(ch|sh|ss|x)es$": r"\1", r"([^isu])s$": r"\1"}
_OF_AN_IDENTIFIER = re.compile(r"(^| )(id|no|nr|num|number|code|name|key|who|which|where)$")


def noun(column: str, unnamed: str = "unit") -> str:
    words = re.sub(r"[\W\d_]+", " ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column)).strip().lower()
    words = _OF_AN_IDENTIFIER.sub("", words)
    if len(words) < SHORTEST:
        return unnamed
    return singular(words)


def singular(words: str) -> str:
    start, space, last = words.rpartition(" ")
    if irregular := next((one for one, several in IRREGULAR.items() if several == last), None):
        return start + space + irregular
    for ending, replacement in PLURAL_ENDINGS.items():
        if re.search(ending, words):
            return re.sub(ending, replacement, words)
    return words


def plural(column: str, unnamed: str = "unit") -> str:
    start, space, last = noun(column, unnamed).rpartition(" ")
    if last in IRREGULAR:
        last = IRREGULAR[last]
    elif re.search(r"[^aeiou]y$", last):
        last = last[:-1] + "ies"
    else:
        last += "es" if re.search(r"(s|x|z|ch|sh)$", last) else "s"
    return start + space + last
