"""The size of the difference against the band that is too small to matter."""

from collections.abc import Sequence
from typing import NamedTuple, cast

import numpy as np
from matplotlib.axes import Axes

from bayesbrief.report.figures.canvas import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    PALE_BLUE,
    SAND,
    Canvas,
    Picture,
    fit,
    label_room,
    padded,
    row_labels,
    write,
    x_axis,
)
from bayesbrief.report.words.headline import likely
from bayesbrief.report.words.numbers import rough
from bayesbrief.report.words.voice import Voice
from bayesbrief.results.base import Interval
from bayesbrief.results.comparison import Comparison
from bayesbrief.results.verdict import OPEN

WIDTH, HEIGHT = 4.15, 2.6
AXIS_ENDS = {
    None: ("← Lower", "Higher →"),
    "higher": ("← Lower is worse", "Higher is better →"),
    "lower": ("← Lower is better", "Higher is worse →"),
}


class ForestRow(NamedTuple):
    label: str
    estimate: float | None
    hdi: Interval | None
    is_clear: bool = False
    alone: Interval | None = None  # the range before pooling


def posterior_figure(voice: Voice, comparison: Comparison) -> Picture:
    canvas = Canvas(WIDTH, HEIGHT, top=0.24, bottom=0.58)
    axes, curve = canvas.panel(), comparison.curve
    x, height = np.array(curve.x) * voice.per_unit, np.array(curve.height) / max(curve.height)
    low, high = np.array(comparison.hdi) * voice.per_unit
    reach = 0.4 * (high - low)
    limits = padded(low - reach, high + reach, *np.array(comparison.rope) * voice.per_unit, 0)
    axes.set(xlim=limits, ylim=(-0.42, 1.24))
    draw_band(axes, voice, comparison)
    if curve.is_discrete:
        axes.vlines(x, 0, height, color=np.where((x >= low - 1e-9) & (x <= high + 1e-9), BLUE, PALE_BLUE), linewidth=4)
    else:
        inside = np.linspace(low, high, 80)
        axes.fill_between(inside, np.interp(inside, x, height), color=PALE_BLUE, linewidth=0, alpha=0.85)
        axes.plot(x, height, color=BLUE, linewidth=1.3)
    estimate = comparison.estimate * voice.per_unit
    axes.plot([low, high], [-0.09, -0.09], color=BLUE, linewidth=3.2)
    axes.plot(estimate, -0.09, "o", color=BLUE, markeredgecolor="white", markersize=7)
    place = {
        "ha": _alignment(estimate, limits),
        "bbox": {"facecolor": "white", "alpha": 0.75, "linewidth": 0, "pad": 1},
    }
    best = f"Best estimate: {voice.number(comparison.estimate, comparison.hdi)}"
    write(axes, estimate, 1, best, shift=(0, 4), weight=600, color=BLUE, size=8, **place)
    span = f"{likely(voice).capitalize()} ({100 * voice.settings.hdi_prob:g}%): {voice.interval(comparison.hdi)}"
    if comparison.verdict in OPEN:
        span = f"If it is real, {span[0].lower()}{span[1:]}"
    write(axes, estimate, -0.09, span, shift=(0, -7), va="top", color=BLUE, size=8, **place)
    _difference_axis(axes, voice, comparison)
    return canvas.picture(f"The size of the {voice.difference}. {best}. {span}. {_band_in_words(voice, comparison)}")


def forest_figure(voice: Voice, rows: Sequence[ForestRow], comparison: Comparison, width: float = WIDTH) -> Picture:
    """One interval per row. A filled dot marks a clear difference; a row may have no estimate."""
    labels = [row.label for row in rows]
    characters, left = label_room(labels, 16 if width <= WIDTH else 34)
    canvas = Canvas(width, min(1.25 + 0.24 * len(rows), 7) if width > WIDTH else HEIGHT, left, top=0.24, bottom=0.58)
    axes = canvas.panel()
    ends = [end for row in rows if row.hdi for end in (*row.hdi, *(row.alone or ()))]
    axes.set_xlim(padded(*np.array([*ends, *comparison.rope, 0]) * voice.per_unit))
    row_labels(axes, labels, characters)
    draw_band(axes, voice, comparison)
    for position, row in enumerate(rows):
        if row.estimate is None or row.hdi is None:
            write(
                axes,
                0.02,
                position,
                "no estimate from these data",
                on=axes.get_yaxis_transform(),
                va="center",
                color=GREY,
            )
            continue
        if row.alone:
            axes.plot(np.array(row.alone) * voice.per_unit, [position + 0.24] * 2, color=GREY, linewidth=0.7)
        axes.plot(np.array(row.hdi) * voice.per_unit, [position] * 2, color=BLUE, linewidth=2)
        fill = BLUE if row.is_clear else "white"
        axes.plot(row.estimate * voice.per_unit, position, "o", color=BLUE, markerfacecolor=fill, markersize=5)
    _difference_axis(axes, voice, comparison)
    spans = "; ".join(f"{row.label}: {voice.interval(row.hdi)}" for row in rows if row.hdi)
    return canvas.picture(f"Likely range of the {voice.difference}. {spans}. {_band_in_words(voice, comparison)}")


def segments_figure(voice: Voice, comparison: Comparison) -> Picture:
    rows = []
    for each in voice.results.segments:
        row = ForestRow(f"{voice.name(each.label or '', 24)} ({each.n:,})", each.estimate, each.hdi, each.is_harmed)
        if each.pooled:
            row = row._replace(estimate=each.pooled.estimate, hdi=cast(Interval, each.pooled.hdi), alone=each.hdi)
        rows.append(row)
    return forest_figure(voice, rows, comparison, width=5.6)


def draw_band(axes: Axes, voice: Voice, comparison: Comparison) -> None:
    low, high = np.array(comparison.rope) * voice.per_unit
    axes.axvspan(low, high, facecolor=SAND, edgecolor=ORANGE, linewidth=0.5, linestyle=(0, (2, 2)), zorder=0)
    axes.axvline(0, color=INK, linewidth=0.6, zorder=1)
    middle, name = (low + high) / 2, _band_name(comparison)
    alignment = _alignment(middle, axes.get_xlim())
    anchor = {"left": low, "center": middle, "right": high}[alignment]
    write(axes, anchor, 1, name, on=axes.get_xaxis_transform(), shift=(0, 4), ha=alignment, color=ORANGE, weight=600)


def difference_label(voice: Voice, comparison: Comparison) -> str:
    unit = f" ({voice.gap_unit})" if voice.gap_unit else ""
    if voice.relation == "slope":
        return f"Change{unit} per step of {rough(voice.step)} in {fit(voice.name(comparison.group), 24)}"
    baseline = (
        "the target" if voice.relation == "target" else f"“{fit(voice.group_name(comparison.baseline or ''), 24)}”"
    )
    if voice.relation == "slopes":
        return f"Difference in trend from {baseline}{unit}, per step of {rough(voice.step)}"
    if voice.several or voice.relation == "target":
        return f"Difference from {baseline}{unit}"
    return f"“{fit(voice.group_name(comparison.group), 20)}” minus {baseline}{unit}"


def _difference_axis(axes: Axes, voice: Voice, comparison: Comparison) -> None:
    x_axis(axes, difference_label(voice, comparison))
    for side, text in enumerate(AXIS_ENDS[voice.settings.better]):
        write(
            axes,
            side,
            0,
            text,
            on="axes fraction",
            shift=(0, -29),
            ha=("left", "right")[side],
            va="top",
            color=GREY,
        )


def _band_name(comparison: Comparison) -> str:
    return "Small, by a rule of thumb" if comparison.rope_is_conventional else "Too small to matter"


def _band_in_words(voice: Voice, comparison: Comparison) -> str:
    low, high = comparison.rope
    return f"{_band_name(comparison)}: {voice.number(low)} to {voice.number(high)}."


def _alignment(position: float, limits: tuple[float, float]) -> str:
    share = (position - limits[0]) / (limits[1] - limits[0])
    if share < 0.24:
        return "left"
    return "right" if share > 0.76 else "center"
