"""When two texts are the same name, and which texts stand for a missing value."""

import unicodedata

# Zero-width spaces come with pasted text, and byte-order marks with concatenated files.
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u2060"))

MISSING_SPELLINGS = frozenset(
    {"", "na", "n/a", "n.a.", "#n/a", "#na", "<na>", "nan", "nat", "null", "(null)", "#null!", "\\n", "none"}
    | {"missing", "(blank)", "-", "--", "---", "–", "—", ".", "..", "?"}
)
LONGEST_QUOTE = 60


def tidy(text: str) -> str:
    """The text as it is shown: composed accents and no stray spaces."""
    return " ".join(unicodedata.normalize("NFC", text).translate(_INVISIBLE).split())


def normalise(text: str) -> str:
    """The key by which headers and labels match."""
    return tidy(text).casefold()


def is_missing_spelling(text: str) -> bool:
    return normalise(text) in MISSING_SPELLINGS


def quote(text: str) -> str:
    """A cell or row as error messages show it."""
    shown = tidy(text)
    return f"'{shown}'" if len(shown) <= LONGEST_QUOTE else f"'{shown[:LONGEST_QUOTE]}...'"
