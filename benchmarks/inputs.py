"""Simulated tables with a column for every design."""

from collections.abc import Sequence

import numpy as np
import pandas as pd


def simulate(
    rng: np.random.Generator, rows: int, columns: Sequence[str] = ("group", "y"), groups: int = 2
) -> pd.DataFrame:
    """Heavy-tailed outcomes with a small shift and unequal spreads, to four decimals so that few values tie."""
    group, x = rng.permutation(np.arange(rows) % groups), rng.normal(size=rows)
    shift, site = rng.uniform(0, 0.5) * group / (groups - 1), rng.integers(8, size=rows)
    noise = rng.standard_t(rng.uniform(3, 15), rows) * rng.uniform(1, 1.5) ** (group % 2)
    makers = {
        "group": lambda: pd.Categorical.from_codes(group, [f"g{index}" for index in range(groups)]),
        "y": lambda: (50 + 10 * (shift + noise)).round(4),
        "x": lambda: x.round(4),
        "z": lambda: (50 + 10 * (shift + 0.5 * x + noise)).round(4),
        "rating": lambda: np.round(3 + shift + 0.8 * noise).clip(1, 5).astype(int),
        "success": lambda: (rng.random(rows) < 0.2 + 0.1 * shift).astype(int),
        "count": lambda: rng.negative_binomial(2, 2 / (5 + shift)),
        "amount": lambda: np.exp(3 + 0.5 * (shift + noise.clip(-6, 6))).round(4),
        "hours": lambda: np.exp(4 + 0.5 * x).round(2),
        "failures": lambda: rng.negative_binomial(4, 4 / (4 + np.exp(1 + 0.5 * x + shift))),
        "days": lambda: np.ceil(rng.exponential(100 * np.exp(shift))),
        "ended": lambda: (rng.random(rows) < 0.7).astype(int),
        "sd": lambda: rng.uniform(8, 12, rows).round(2),
        "size": lambda: rng.integers(5, 30, rows),
        "site": lambda: pd.Categorical.from_codes(site, list("abcdefgh")),
        "date": lambda: (np.datetime64("2026-01-01") + np.sort(rng.integers(60, size=rows))).astype(str),
    }
    return pd.DataFrame({name: makers[name]() for name in columns})
