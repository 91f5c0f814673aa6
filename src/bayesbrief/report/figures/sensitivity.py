"""Why a verdict moves: the range against the band, and the odds against those needed."""

from collections.abc import Sequence
from math import log

import numpy as np
from matplotlib.axes import Axes

from bayesbrief.report.figures.canvas import (
    BLUE,
    INK,
    ORANGE,
    PALE,
    SAND,
    Canvas,
    Picture,
    label_room,
    padded,
    row_labels,
    write,
    x_axis,
)
from bayesbrief.report.figures.difference import draw_band
from bayesbrief.report.figures.evidence import HALF, LOG_EDGE
from bayesbrief.report.sentences.page_one import VERDICT_WORDS
from bayesbrief.report.words.numbers import factor, rough
from bayesbrief.report.words.sensitivity import TrialRow
from bayesbrief.report.words.voice import Voice
from bayesbrief.results.comparison import Comparison
from bayesbrief.results.sensitivity import RopeVerdict

ROW_INCHES, MARGIN_INCHES = 0.3, 0.75


def trial_ranges_figure(voice: Voice, rows: Sequence[TrialRow], comparison: Comparison) -> Picture:
    canvas, axes = _panel([row.label for row in rows])
    ends = np.array([row.judged.hdi for row in rows]) * voice.per_unit
    axes.set_xlim(padded(*ends.ravel(), *np.array(comparison.rope) * voice.per_unit, 0))
    draw_band(axes, voice, comparison)
    for position, row in enumerate(rows):
        colour, marker = _look(row)
        axes.plot(ends[position], [position] * 2, color=colour, linewidth=2)
        axes.plot(row.judged.estimate * voice.per_unit, position, marker, color=colour, markersize=4.5)
    x_axis(axes, _size_label(voice), most=4)
    found = "; ".join(f"{row.label}: {voice.interval(row.judged.hdi)}" for row in rows)
    return canvas.picture(f"The likely range under each assumption. {found}.")


def trial_odds_figure(voice: Voice, rows: Sequence[TrialRow]) -> Picture:
    canvas, axes = _panel([row.label for row in rows])
    needed = log(voice.settings.odds_needed)
    values = np.clip([row.judged.log_bf10 or 0 for row in rows], -LOG_EDGE, LOG_EDGE)
    axes.set_xlim(limits := padded(*values, -1, needed + 1.5, share=0.1))
    axes.hlines(range(len(rows)), *limits, color=PALE, linewidth=0.5, zorder=0)
    axes.axvline(needed, color=ORANGE, linewidth=0.8, linestyle=(0, (3, 2)))
    write(axes, needed, 1, "Needed", on=axes.get_xaxis_transform(), shift=(0, 4), ha="center", color=ORANGE, weight=600)
    for position, row in enumerate(rows):
        colour, marker = _look(row)
        axes.plot(values[position], position, marker, color=colour, markersize=4.5)
    ticks = {power * log(10): rough(10.0**power) for power in range(-3, 3)} | {LOG_EDGE: "1,000+"}
    x_axis(
        axes, "Odds that it is real (to 1)", {at: text for at, text in ticks.items() if limits[0] <= at <= limits[1]}
    )
    found = "; ".join(f"{row.label}: {factor(row.judged.log_bf10)}" for row in rows)
    return canvas.picture(f"The odds of a real {voice.difference} under each assumption. {found}.")


def bands_figure(voice: Voice, bars: Sequence[RopeVerdict], comparison: Comparison) -> Picture:
    """The one likely range, laid over bands of several widths."""
    canvas, axes = _panel([VERDICT_WORDS[each.verdict] for each in bars])
    bands, hdi = np.array([each.rope for each in bars]) * voice.per_unit, np.array(comparison.hdi) * voice.per_unit
    axes.set_xlim(padded(*bands.ravel(), *hdi))
    axes.axvline(0, color=INK, linewidth=0.6)
    for position, band in enumerate(bands):
        axes.fill_between(band, position - 0.36, position + 0.36, facecolor=SAND, edgecolor=ORANGE, linewidth=0.5)
        axes.plot(hdi, [position] * 2, color=BLUE, linewidth=2)
    x_axis(axes, _size_label(voice), most=4)
    found = "; ".join(
        f"{voice.number(each.rope[0])} to {voice.number(each.rope[1])}: {VERDICT_WORDS[each.verdict].lower()}"
        for each in bars
    )
    return canvas.picture(f"The answer, by which sizes count as too small to matter. {found}.")


def _panel(labels: list[str]) -> tuple[Canvas, Axes]:
    characters, left = label_room(labels, 18 if len(labels) <= 6 else 26)
    canvas = Canvas(HALF, MARGIN_INCHES + ROW_INCHES * len(labels), left, top=0.24)
    axes = canvas.panel()
    row_labels(axes, labels, characters)
    return canvas, axes


def _look(row: TrialRow) -> tuple[str, str]:
    return (ORANGE, "D") if row.moves else (BLUE, "o")


def _size_label(voice: Voice) -> str:
    name = "Change with each step" if voice.relation == "slope" else "Difference"
    return f"{name} ({voice.gap_unit})" if voice.gap_unit else name
