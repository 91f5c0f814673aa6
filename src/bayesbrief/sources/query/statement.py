"""What can be told from the text of a query, in any dialect."""

import re

from bayesbrief.errors import InputError

_TOKEN = re.compile(
    r"""(?P<comment>--[^\n]*|/\*.*?\*/)
    |(?P<text>\b[eE]'(?:[^'\\]|\\.|'')*'|'(?:[^']|'')*'|\$(?P<tag>\w*)\$.*?\$(?P=tag)\$)
    |(?P<quoted>"(?:[^"]|"")*"|`[^`]*`)
    |(?P<word>\w+)
    |(?P<sign><>|\S)""",
    re.S | re.X,
)
_OPENINGS = ("select", "with", "from", "values", "table", "pivot", "unpivot", "(")
_WRITES = re.compile(r"(?<!\. )\b(?:into|delete from)\b|[()] update [^()]* set ")
_CLOCK_OR_CHANCE = re.compile(
    r"\b(?:(?:now|today|age|ago|\w*random\w*|uuid\w*|\w*(?:current|local|transaction)\w*) \("
    r"|(?:current_(?:date|time\w*)|localtime\w*|using sample|tablesample)\b)"
)
_RANKING_FUNCTIONS = r"(?:min|max|median|quantile\w*|greatest|least)"


def single_select(query: str) -> str:
    """Without its closing semicolon. This catches mistakes; the read-only transaction is what protects the data."""
    tokens = _tokens(query)
    while tokens and tokens[-1][0] == ";":
        tokens.pop()
    outline = _outline(tokens)
    if ";" in outline:
        raise InputError("`query` holds more than one statement. Make it one SELECT; WITH can name its steps.")
    if outline.partition(" ")[0] not in _OPENINGS or _WRITES.search(outline):
        raise InputError("`query` must be one SELECT, which only reads.")
    return query[: tokens[-1].end()]


def names_in(query: str) -> list[str]:
    """Every word that could name a column or a table, in lower case."""
    return list(dict.fromkeys(_name(token) for token in _tokens(query) if token.lastgroup in ("word", "quoted")))


def texts_in(query: str) -> list[str]:
    """Those in single quotes, which DuckDB also takes for the names of files."""
    return [_name(token) for token in _tokens(query) if token.lastgroup == "text"]


def varies_between_runs(query: str) -> bool:
    return bool(_CLOCK_OR_CHANCE.search(_outline(_tokens(query))))


def ranks(query: str, column: str) -> bool:
    """Whether the query asks which of the column's values are larger, which text would answer by alphabet."""
    outline = _outline(_tokens(query), marked=column.casefold())
    it = r"(?:\w+ \. )?§"
    uses = (
        rf"{it} (?:<(?!>)|>|between\b|not between\b)",
        rf"(?<![<-])(?<!- )[<>] (?:= )?{it}(?! :)",
        rf"\b{_RANKING_FUNCTIONS} \( {it} [,)]",
        rf"\b(?:arg_?(?:min|max)|(?:min|max)_by) \( [^()]* , {it} \)",
        rf"\border by {it}(?! :)",
    )
    return any(re.search(use, outline) for use in uses)


def _tokens(query: str) -> list[re.Match[str]]:
    return [token for token in _TOKEN.finditer(query) if token.lastgroup != "comment"]


def _name(token: re.Match[str]) -> str:
    text = token[0].casefold()
    return text if token.lastgroup == "word" else text[1:-1].replace(text[0] * 2, text[0])


def _outline(tokens: list[re.Match[str]], marked: str | None = None) -> str:
    """The words and signs, one space apart, with § for the name `marked` and _ for all else that is quoted."""

    def shown(token: re.Match[str]) -> str:
        if token.lastgroup in ("word", "quoted") and _name(token) == marked:
            return "§"
        return "_" if token.lastgroup in ("text", "quoted") else token[0].casefold()

    return " ".join(map(shown, tokens))
