"""Hashes of the rows used, to tell later which of them stayed and whether two analyses share any."""

import io
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from bayesbrief.data.tally import Tally


@dataclass(frozen=True)
class Overlap:
    kept: int
    added: int
    removed: int
    chance_share: float  # of the earlier rows that unrelated data with as many ties could match

    @property
    def is_beyond_chance(self) -> bool:
        return self.kept > self.chance_share * (self.kept + self.removed)


@dataclass(frozen=True)
class Fingerprint:
    values: Tally  # hashes of what is compared
    identified: Tally  # the same together with the identifier and time columns, which tell tied rows apart
    identifiers: tuple[str, ...]
    is_used: np.ndarray  # for each row of the file

    def overlap(self, earlier: Self) -> Overlap:
        """By values alone when the identifiers are not the same columns, or were all issued anew for the same rows."""
        tied = max(each.counts[each.counts > 1].sum() / each.n for each in (self.values, earlier.values))
        by_values = _overlap(self.values, earlier.values, 0.03 + 2 * tied)
        if not self.identifiers or self.identifiers != earlier.identifiers:
            return by_values
        by_identifiers = _overlap(self.identified, earlier.identified, 0.0)
        is_reissued = not by_identifiers.kept and by_values.is_beyond_chance and by_values.kept > by_values.added
        return by_values if is_reissued else by_identifiers

    def shares_rows_with(self, other: Self, is_same_file: bool) -> bool:
        if is_same_file and len(self.is_used) == len(other.is_used):
            return bool((self.is_used & other.is_used).any())
        overlap = self.overlap(other)
        is_nested = (
            min(overlap.added, overlap.removed) == 0 and min(len(self.values.values), len(other.values.values)) > 20
        )
        return overlap.added == overlap.removed == 0 or is_nested or (overlap.is_beyond_chance and overlap.kept > 2)

    def to_bytes(self) -> bytes:
        arrays = {"identifiers": np.array(self.identifiers, dtype=str), "is_used": self.is_used}
        for name, tally in {"values": self.values, "identified": self.identified}.items():
            counts = tally.counts.astype(np.min_scalar_type(int(tally.counts.max(initial=0))))
            arrays |= {name: tally.values, f"{name}_counts": counts}
        np.savez(buffer := io.BytesIO(), **arrays)  # type: ignore[arg-type]
        return buffer.getvalue()

    @classmethod
    def read(cls, path: Path) -> Self:
        with path.open("rb") as file, np.load(file) as arrays:
            tallies = [Tally(arrays[name], arrays[f"{name}_counts"].astype(float)) for name in ("values", "identified")]
            return cls(tallies[0], tallies[1], tuple(arrays["identifiers"].tolist()), arrays["is_used"])


def _overlap(new: Tally, old: Tally, chance_share: float) -> Overlap:
    position = np.searchsorted(old.values, new.values).clip(max=len(old.values) - 1)
    kept = np.minimum(new.counts, old.counts[position]) @ (old.values[position] == new.values)
    return Overlap(int(kept), int(new.n - kept), int(old.n - kept), chance_share)
