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
        both_identify = self.identifiers and self.identifiers == earlier.identifiers
        new, old = (self.identified, earlier.identified) if both_identify else (self.values, earlier.values)
        position = np.searchsorted(old.values, new.values).clip(max=len(old.values) - 1)
        kept = np.minimum(new.counts, old.counts[position]) @ (old.values[position] == new.values)
        tied = max(each.counts[each.counts > 1].sum() / each.n for each in (new, old))
        return Overlap(int(kept), int(new.n - kept), int(old.n - kept), 0.0 if both_identify else 0.03 + 2 * tied)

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
        with np.load(path) as arrays:
            tallies = [Tally(arrays[name], arrays[f"{name}_counts"].astype(float)) for name in ("values", "identified")]
            return cls(tallies[0], tallies[1], tuple(arrays["identifiers"].tolist()), arrays["is_used"])
