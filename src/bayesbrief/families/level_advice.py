"""A `levels` setting to propose for a column of words. The order is a guess for the analyst to check."""

import re
from typing import Any

import pandas as pd
import yaml

from bayesbrief.errors import InputError, private
from bayesbrief.sources.reading import normalise
from bayesbrief.sources.reading.spelling import LONGEST_QUOTE

MOST_PROPOSED = 12
_SCORES = {
    -3: "never none no nothing absent terrible awful worst dead died primary",
    -2: "disagree oppose poor bad worse low lower small little mild minimal rarely seldom difficult hard weak false "
    "detractor deteriorated beginner secondary",
    -1: "occasionally few",
    0: "neutral neither undecided fair average ok okay medium moderate middle some sometimes same unchanged stable "
    "partial maybe mixed passive intermediate unsure adequate acceptable",
    2: "agree support good better high higher large big severe marked often frequently easy strong true yes promoter "
    "improved advanced satisfied likely happy important useful helpful comfortable confident interested lot",
    2.5: "usually mostly",
    4: "always excellent outstanding best extreme critical complete expert",
}
_WORDS = {word: score for score, words in _SCORES.items() for word in words.split()}
_DEGREES = {"slightly": 0.3, "somewhat": 0.5, "moderately": 0.6, "fairly": 0.7, "quite": 1.1, "very": 1.4}
_DEGREES |= {"much": 1.4, "strongly": 1.4, "extremely": 1.7, "completely": 1.8}
_ROMAN = ["i", "ii", "iii", "iv", "v", "vi"]
_NON_ANSWER = re.compile(
    r"(do ?n.?t|do not) know|dk|refused|no (answer|opinion|response)|not (applicable|asked|answered|stated)"
    r"|prefer not to \w+|unknown|other"
)


def levels_needed(column: str, counts: pd.Series) -> InputError:
    """`counts` says how often each answer occurs."""
    if len(counts) > MOST_PROPOSED:
        return InputError(
            f"Column '{column}' holds {len(counts):,} different texts, as free text or identifiers do. Set `outcome` "
            "to a column of results or, if these are ordered answers, list them in `levels`, lowest first."
        )
    off_scale = list(filter(is_non_answer, counts.index))
    answers = [label for label in counts.index if label not in off_scale]
    scores = {label: _score(label) for label in answers}
    setting = as_setting("levels", sorted(answers, key=lambda label: (scores[label] or 0, normalise(label))))
    if off_scale:
        setting += f" and {as_setting('where', {column: {'not': off_scale}})}"
    if not are_quotable(counts):
        setting = private(setting, "`levels` (`bayesbrief check` proposes them)")
    is_guessed = len(set(scores.values()) - {None}) == len(answers)
    order = "check that they run" if is_guessed else "rearrange them to run"
    return InputError(
        f"Column '{column}' holds {len(counts)} different answers in words. If they have an order, set {setting}, and "
        f"{order} from lowest to highest."
    )


def are_quotable(counts: pd.Series) -> bool:
    """A few short answers that each repeat are a scale. Anything else may be free text or somebody's name."""
    return len(counts) <= MOST_PROPOSED and counts.min() > 1 and max(map(len, counts.index)) <= LONGEST_QUOTE


def is_non_answer(label: str) -> bool:
    return bool(_NON_ANSWER.fullmatch(normalise(label)))


def as_setting(key: str, value: Any) -> str:
    return f"`{key}: {yaml.safe_dump(value, default_flow_style=True, allow_unicode=True, width=10_000).strip()}`"


def _score(label: str) -> float | None:
    text = normalise(label)
    if number := re.search(r"(?:^-)?\d+(?:\.\d+)?", text.replace(",", "")):
        return float(number[0]) - 1e-3 * bool(re.match("<|under|less|fewer|below|up to", text))
    words = re.findall(r"[^\W_]+", text)
    if words and words[-1] in _ROMAN:
        return _ROMAN.index(words[-1])
    if "neither" in words or text in ("no change", "no difference"):
        return 0
    if text.startswith("not at all"):
        return -4
    known = next((score for word in words if (score := _word_score(word)) is not None), None)
    degree = next((_DEGREES[word] for word in words if word in _DEGREES), None)
    if known is None and degree is None:
        return None
    score = (2 if known is None else known) * (degree or 1)
    return -score if "not" in words else score


def _word_score(word: str) -> float | None:
    opposite = re.sub("^(dis|un)", "", word)
    return _WORDS.get(word, -_WORDS[opposite] if opposite in _WORDS else None)
