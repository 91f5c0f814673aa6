"""The largest inputs accepted. They are far above real use, and turn a wrong file into a quick refusal."""

from bayesbrief.errors import InputError

MOST_ROWS = 50_000_000
MOST_COLUMNS = 20_000
MOST_BYTES = 8_000_000_000


def check_shape(source: str, rows: int, columns: int) -> None:
    if rows > MOST_ROWS:
        raise InputError(f"{source} has at least {rows:,} rows; the limit is {MOST_ROWS:,}. Export a shorter period.")
    if columns > MOST_COLUMNS:
        raise InputError(
            f"{source} has {columns:,} columns; the limit is {MOST_COLUMNS:,}. Put each observation in its own row."
        )


def check_size(source: str, size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(
            f"{source} takes at least {size / 1e9:.1f} GB unpacked; the limit is {MOST_BYTES / 1e9:g} GB. "
            "Export fewer columns or rows."
        )
