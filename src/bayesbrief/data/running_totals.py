"""Notices count tables that each hold the totals so far, which combining would count many times over."""

from itertools import pairwise

import numpy as np
import pandas as pd

from bayesbrief.config.analysis import Analysis
from bayesbrief.data.reading import Table
from bayesbrief.errors import InputError

TELLING_RISES = 4  # five separate counts are in rising order once in 120 times
RISES_PER_CORRECTION = 9


def refuse_running_totals(table: Table, analysis: Analysis) -> None:
    column = analysis.trials or analysis.row_count
    if not column or analysis.read.allow_overlap or len(table.sources) == 1:
        return
    counts = pd.DataFrame({"all": table.numbers(column, "data")})
    totals = counts["all"].groupby(table.source_of_row).sum().to_numpy()
    steps = np.diff(totals)
    # Fewer rises tell only if they are as steady as a total's; a first day that began late gives one large rise.
    is_steady = len(steps) > 1 and totals[-1] >= 2 * totals[0] and steps.min() > steps.mean() / 2
    rises = np.count_nonzero(steps > 0)
    if rises < TELLING_RISES and not is_steady:
        return
    cells = [analysis.group] if analysis.group else []
    if analysis.trials:
        events = table.numbers(analysis.outcome_columns[0], "outcome")
        counts = pd.DataFrame({"events": events, "others": counts["all"] - events})
    else:
        cells += analysis.outcome_columns
    keys = [table.hashes(name, "data") for name in cells] or [np.zeros(len(table))]
    files = [file.droplevel(0) for _, file in counts.groupby([table.source_of_row, *keys]).sum().groupby(level=0)]
    falls = sum((later.sub(earlier, fill_value=0) < 0).any(axis=None) for earlier, later in pairwise(files))
    if falls * RISES_PER_CORRECTION <= rises:
        first, last = (table.sources[table.source_of_row[row]].name for row in (0, -1))
        raise InputError(
            f"The counts in '{column}' grow from file to file, from {totals[0]:,.0f} in {first} to {totals[-1]:,.0f} "
            f"in {last}, as running totals do. If each file holds the totals so far, set `files: latest`. If they "
            "are separate counts to add up, set `read: {allow_overlap: true}`."
        )
