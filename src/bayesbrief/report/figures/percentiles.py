"""Where a percentile lies beside the bulk of each group's values."""

import numpy as np

from bayesbrief.report.figures.canvas import BLUE, INK, PALE_BLUE, Picture, padded, row_labels, write, x_axis
from bayesbrief.report.figures.observations import group_rows, levels_to_draw, mark_target
from bayesbrief.report.sentences.catalogue import Slot, say
from bayesbrief.report.words.voice import Voice
from bayesbrief.results.comparison import AnyComparison

MOST_LABELLED = 3
CAPTION: Slot = {
    "marked": "Each box holds the middle half of the values, and its line most of the rest; the bar is the "
    "{percentile}.",
    "unmarked": "Each box holds the middle half of the values. There are too few to place the {percentile}.",
    "empty": "There are too few values to show their spread.",
}


def percentile_figure(voice: Voice, comparison: AnyComparison, percentile: str) -> tuple[Picture, str]:
    plots, (canvas, labels, characters) = voice.results.plots, group_rows(voice)
    assert plots.chart, "the family charts its percentiles"
    axes, target = canvas.panel(), [comparison.levels.baseline] if voice.relation == "target" else []
    drawn, _ = levels_to_draw(voice, comparison)
    levels = {row: drawn[row] for row, group in enumerate(plots.groups) if group.level is not None}
    spreads = {row: series for row, series in enumerate(plots.chart.series) if series.x}
    ends = [value for series in spreads.values() for value in series.y] or [group.mean for group in plots.groups]
    axes.set_xlim(padded(*ends, *levels.values(), *target, share=0.1))
    row_labels(axes, labels, characters)
    for row, series in spreads.items():
        axes.hlines(row, series.y[0], series.y[-1], color=BLUE, linewidth=0.8, zorder=1)
        box = np.interp([25, 75], series.x, series.y)
        axes.fill_between(box, row - 0.17, row + 0.17, color=PALE_BLUE, linewidth=0, zorder=2)
    for row, level in levels.items():
        axes.vlines(level, row - 0.32, row + 0.32, color=INK, linewidth=1.8, zorder=3)
        if len(labels) <= MOST_LABELLED:
            write(axes, level, row - 0.32, voice.number(level, comparison.hdi), shift=(0, 2), ha="center", weight=600)
    mark_target(axes, target)
    x_axis(axes, voice.axis_label, most=4)
    found = "; ".join(f"{labels[row]} {voice.level(level, comparison.hdi)}".strip() for row, level in levels.items())
    caption = say(CAPTION, "marked" if levels else "unmarked" if spreads else "empty", percentile=percentile)
    return canvas.picture(f"The data. {percentile}: {found or 'unknown'}."), caption
