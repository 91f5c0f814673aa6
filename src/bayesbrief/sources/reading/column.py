"""One column's cells before they are read as labels, numbers or dates."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from functools import cached_property, lru_cache
from numbers import Real

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from bayesbrief.sources.reading.spelling import MISSING_SPELLINGS

TEXT = pa.large_string()  # a column of the plain string type cannot pass 2 GB
_MISSING, _NULL = pa.array(MISSING_SPELLINGS, TEXT), pa.scalar(None, TEXT)
SAMPLE_SIZE, GLANCE_SIZE = 500, 24


class BadCell(Exception):
    """A cell that cannot be converted. The table adds the column, the location and the value."""

    def __init__(self, index: int, problem: str) -> None:
        super().__init__(problem)
        self.index = int(index)


@dataclass(frozen=True)
class Column:
    cells: pa.ChunkedArray
    """Text, or the numbers, booleans or times of a typed source."""
    stored: np.ndarray | None = None
    """Beside text: the values of cells stored as numbers, else NaN. No decimal mark applies to them."""
    copied: np.ndarray | None = None
    """Which cells only repeat a cell that is merged down over them."""
    is_labelled: bool = False
    """Whether the text is the value labels of the codes in `stored`."""

    @classmethod
    def from_values(cls, values: Sequence[object]) -> Column:
        """From cells of mixed types, as a spreadsheet has them."""
        values = [value.total_seconds() if isinstance(value, timedelta) else value for value in values]
        stored = [value if isinstance(value, Real) and not isinstance(value, bool) else np.nan for value in values]
        return cls(pa.chunked_array([[cell_text(value) for value in values]], TEXT), np.array(stored, float))

    @classmethod
    def from_arrow(cls, cells: pa.ChunkedArray) -> Column:
        if pa.types.is_dictionary(cells.type):
            cells = cells.cast(cells.type.value_type)
        if pa.types.is_nested(cells.type):
            return cls.from_values(cells.to_pylist())
        if pa.types.is_duration(cells.type):
            return cls(pa.chunked_array([np.array(cells) / np.timedelta64(1, "s")]))
        if cells.type in (pa.float16(), pa.float32()):  # widened directly, 0.3 would become 0.30000001
            cells = cells.cast(pa.float32()).cast(TEXT).cast(pa.float64())
        column = cls(cells)
        if column.holds_numbers or column.holds_times or pa.types.is_boolean(cells.type):
            return column
        try:
            return cls(cells.cast(TEXT))
        except pa.ArrowException:  # raw bytes, such as UUIDs
            return cls.from_values(cells.to_pylist())

    @classmethod
    def join(cls, columns: Sequence[Column]) -> Column:
        """One after the other; as text where their types differ."""
        if len({column.cells.type for column in columns}) == 1 and all(column.stored is None for column in columns):
            return cls(pa.chunked_array([c for column in columns for c in column.cells.chunks], columns[0].cells.type))
        text = pa.chunked_array([chunk for column in columns for chunk in column.text().chunks], TEXT)
        stored = np.concatenate([column.stored_numbers() for column in columns])
        copied = np.concatenate([np.zeros(len(each), bool) if each.copied is None else each.copied for each in columns])
        return cls(text, stored, copied, any(column.is_labelled for column in columns))

    def __len__(self) -> int:
        return len(self.cells)

    @property
    def holds_numbers(self) -> bool:
        kind = self.cells.type
        return pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind)

    @property
    def holds_times(self) -> bool:
        return pa.types.is_timestamp(self.cells.type) or pa.types.is_date(self.cells.type)

    def take(self, indices: np.ndarray) -> Column:
        stored, copied = (None if each is None else each[indices] for each in (self.stored, self.copied))
        return replace(self, cells=self.cells.take(indices), stored=stored, copied=copied)

    def without_copies(self) -> Column:
        if self.copied is None or not self.copied.any():
            return self
        stored = np.where(self.copied, np.nan, self.stored_numbers())
        return replace(self, cells=pc.if_else(self.copied, "", self.text()), stored=stored, copied=None)

    def stored_numbers(self) -> np.ndarray:
        if pa.types.is_decimal(self.cells.type):  # the direct cast can miss the nearest float
            return np.array(self.cells.cast(TEXT).cast(pa.float64()))
        if self.holds_numbers:
            return np.array(self.cells.cast(pa.float64(), safe=False))
        return np.full(len(self), np.nan) if self.stored is None else self.stored

    def text(self) -> pa.ChunkedArray:
        """Every cell as text, empty where it is blank."""
        if self.cells.type == TEXT:
            return self.cells.fill_null("") if self.cells.null_count else self.cells
        if pa.types.is_integer(self.cells.type) or not len(self):
            return self.cells.cast(TEXT).fill_null("")
        values, codes = distinct(self.cells)
        return pa.chunked_array([pa.array([cell_text(value) for value in values.to_pylist()], TEXT).take(codes)])

    def blank(self) -> np.ndarray:
        if self.cells.type != TEXT:
            return np.array(pc.is_null(self.cells, nan_is_null=True))
        text = self.text()
        return np.array(pc.or_(pc.equal(text, ""), pc.utf8_is_space(text)))

    def sample(self) -> pa.ChunkedArray:
        """The text of some cells that are not missing, spread over the whole column."""
        spread = self.take(np.linspace(0, len(self) - 1, SAMPLE_SIZE, dtype=int)) if len(self) > SAMPLE_SIZE else self
        found = without_missing(spread.text()).drop_null()
        if len(found) or len(spread) == len(self):
            return found
        return without_missing(self.text()).drop_null()[:SAMPLE_SIZE]

    @cached_property
    def glance(self) -> list[str]:
        """As `sample`, but of so few cells that thousands of columns can be looked at."""
        return self.texts_at(glanced_rows(len(self)))

    def texts_at(self, rows: np.ndarray | pa.Array) -> list[str]:
        """Trimmed, and without the cells that are missing."""
        texts = map(str.strip, map(cell_text, self.cells.take(rows).to_pylist()))
        return [text for text in texts if text.lower() not in MISSING_SPELLINGS]

    def is_mostly(self, fits: Callable[[str], bool]) -> bool:
        """Whether most of the cells that are not missing fit. A glance settles it if all that it sees agree."""
        texts = self.glance
        if len(texts) >= min(GLANCE_SIZE / 2, len(self)) and len(answers := set(map(fits, set(texts)))) == 1:
            return answers.pop()
        uses = Counter(self.sample().to_pylist())
        return sum(count for text, count in uses.items() if fits(text)) > uses.total() / 2


@lru_cache
def glanced_rows(count: int) -> pa.Array:
    """Steps of the golden ratio cover a column evenly without keeping step with a pattern in it."""
    shares = np.sort(np.arange(GLANCE_SIZE) * (np.sqrt(5) - 1) / 2 % 1)
    return pa.array((shares * count).astype(int) if count > GLANCE_SIZE else np.arange(count))


def cell_text(value: object) -> str:
    """A typed cell as a spreadsheet shows it."""
    if isinstance(value, str):
        return value
    if pd.isna(value) is True:
        return ""
    if isinstance(value, bool | np.bool_):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    if isinstance(value, datetime | date):
        return str(value).removesuffix(" 00:00:00")
    return str(value)


def distinct(cells: pa.ChunkedArray) -> tuple[pa.Array, np.ndarray]:
    """The distinct values in order of first appearance, and each cell's position among them."""
    encoded = pc.dictionary_encode(cells, null_encoding="encode").combine_chunks()
    return encoded.dictionary, encoded.indices.to_numpy()


def without_missing(text: pa.ChunkedArray) -> pa.ChunkedArray:
    """Trimmed text, null where it spells a missing value."""
    chunks = []
    for chunk in text.chunks:  # one at a time, so that the intermediate copies stay small
        trimmed = pc.utf8_trim_whitespace(chunk)
        least, most = pc.min_max(trimmed).as_py().values()
        if not (least and least[0].isdigit() and most[0] <= "9"):  # no missing value starts with a digit
            trimmed = pc.if_else(pc.is_in(pc.ascii_lower(trimmed), _MISSING), _NULL, trimmed)
        chunks.append(trimmed)
    return pa.chunked_array(chunks, TEXT)


def matches(text: pa.ChunkedArray, pattern: str) -> np.ndarray:
    """Which cells match the whole of an RE2 pattern. Nulls do not."""
    return np.array(pc.match_substring_regex(text, f"^(?:{pattern})$").fill_null(False), bool)
