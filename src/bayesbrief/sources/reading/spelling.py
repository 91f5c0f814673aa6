"""When two texts are the same name, and which texts stand for a missing value."""

import unicodedata

from bayesbrief.errors import private

# Zero-width spaces come with pasted text, and byte-order marks with concatenated files.
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u2060"))

MISSING_SPELLINGS = frozenset(
    {"", "na", "n/a", "n.a.", "#n/a", "#na", "<na>", "nan", "nat", "null", "(null)", "#null!", "\\n", "none"}
    | {"missing", "(blank)", "-", "--", "---", "–", "—", ".", "..", "?"}
)
# What a failed formula shows, in English, German, French, Spanish, Italian, Portuguese and Dutch.
SPREADSHEET_ERRORS = frozenset(
    {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!", "#error!", "#field!"}
    | {"#blocked!", "#connect!", "#busy!", "#unknown!", "#python!", "#getting_data", "#data!"}
    | {"#nv", "#wert!", "#bezug!", "#zahl!", "#valeur!", "#nom?", "#nombre!", "#n/d", "#¡valor!", "#¡ref!", "#¡div/0!"}
    | {"#¿nombre?", "#valore!", "#rif!", "#nome?", "#valor!", "#n/b", "#waarde!", "#verw!", "#naam?", "#deel/0!"}
)
LONGEST_QUOTE = 60


def tidy(text: str) -> str:
    """The text as it is shown: composed accents and no stray spaces."""
    composed = text if text.isascii() else unicodedata.normalize("NFC", text).translate(_INVISIBLE)
    return " ".join(composed.split())


def normalise(text: str) -> str:
    """The key by which headers and labels match."""
    return tidy(text).casefold()


def is_missing_spelling(text: str) -> bool:
    return normalise(text) in MISSING_SPELLINGS


def quote(text: str, instead: str = "the cell") -> str:
    """A cell or row as error messages show it. Reports and notifications show `instead`."""
    shown = tidy(text)
    return private(f"'{shown}'" if len(shown) <= LONGEST_QUOTE else f"'{shown[:LONGEST_QUOTE]}...'", instead)
