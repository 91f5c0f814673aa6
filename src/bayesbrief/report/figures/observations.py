"""The data themselves."""

import numpy as np
from matplotlib.axes import Axes

from bayesbrief.records import Record
from bayesbrief.report.figures.canvas import (
    BLUE,
    GREY,
    INK,
    PALE_BLUE,
    Canvas,
    Picture,
    label_room,
    padded,
    row_labels,
    write,
    x_axis,
    y_axis,
)
from bayesbrief.report.figures.difference import HEIGHT
from bayesbrief.report.words.numbers import rough
from bayesbrief.report.words.voice import Voice

WIDTH = 2.85
GOLDEN = 0.6180339887  # spreads dots evenly without random numbers
FAR = 4  # values this many times the bulk's range away would squash the rest


def data_figure(voice: Voice, comparison: Record) -> tuple[Picture, str]:
    """The figure and its caption."""
    if voice.design == "regression":
        return _line(voice.unstepped, comparison)
    picture, caption = _rates(voice) if voice.counts_events else _dots(voice, comparison)
    return picture, caption + " Nothing is adjusted here." * bool(voice.adjustment)


def outcome_label(voice: Voice) -> str:
    unit = "%" if voice.is_rate else voice.settings["unit"]
    return f"{voice.outcome_name} ({unit})" if unit else voice.outcome_name


def _rows(voice: Voice) -> tuple[Canvas, list[str], int]:
    labels = [voice.name(group["label"]) for group in voice.results["plots"]["groups"]]
    characters, left = label_room(labels, 11) if len(labels) > 1 else (1, 0.15)
    return Canvas(WIDTH, HEIGHT, left, top=0.24, bottom=0.58), labels if len(labels) > 1 else [""], characters


def _dots(voice: Voice, comparison: Record) -> tuple[Picture, str]:
    plots, (canvas, labels, characters) = voice.results["plots"], _rows(voice)
    axes, statistic = canvas.panel(), comparison["levels"]["statistic"]
    levels = [group[statistic] for group in plots["groups"]]
    dots = [np.array(values) for values in plots["dots"]["groups"]]
    everything = np.concatenate(dots)
    low, high = np.quantile(everything, [0.05, 0.95])
    shown = everything[np.abs(everything - (low + high) / 2) <= FAR * (high - low)] if high > low else everything
    target = [comparison["levels"]["baseline"]] if voice.design == "one_sample" else []
    axes.set_xlim(limits := padded(shown.min(), shown.max(), *levels, *target))
    row_labels(axes, labels, characters)
    is_paired = voice.design == "paired" and len(plots["dots"]["pairs"]) <= 60
    if is_paired:
        axes.plot(np.array(plots["dots"]["pairs"]).T, [0, 1], color=PALE_BLUE, linewidth=0.6)
    rows = np.concatenate(
        [row + (not is_paired) * 0.44 * (np.arange(len(d)) * GOLDEN % 1 - 0.5) for row, d in enumerate(dots)]
    )
    size = 3.4 if len(everything) < 150 else 2.2
    axes.plot(
        everything.clip(*limits), rows, "o", color=BLUE, alpha=0.45, markersize=size, mew=0, rasterized=len(rows) > 400
    )
    axes.vlines(
        levels, np.arange(len(levels)) - 0.32, np.arange(len(levels)) + 0.32, color=INK, linewidth=1.8, zorder=3
    )
    for row, level in enumerate(levels if len(levels) <= 3 else []):
        write(axes, level, row - 0.32, voice.number(level, comparison["hdi"]), shift=(0, 2), ha="center", weight=600)
    _mark_target(axes, target)
    x_axis(axes, outcome_label(voice), most=4, factor=voice.per_unit)

    is_thinned = len(everything) < sum(group["n"] for group in plots["groups"])
    caption = "Dots show the spread of the values" if is_thinned else "Each dot is one value"
    caption += f"; the bar is the {'middle value' if statistic == 'median' else 'average'}."
    caption += " Lines join pairs." * is_paired + " Far values sit at the edge." * (len(shown) < len(everything))
    found = "; ".join(
        f"{label} {voice.level(level, comparison['hdi'])}".strip() for label, level in zip(labels, levels, strict=True)
    )
    return canvas.picture(f"The data. {statistic.capitalize()}: {found}."), caption


def _rates(voice: Voice) -> tuple[Picture, str]:
    groups, (canvas, labels, characters) = voice.results["plots"]["groups"], _rows(voice)
    axes, rates = canvas.panel(), [100 * group["mean"] for group in groups]
    target = [100 * voice.settings["target"]] if voice.design == "one_sample" else []
    axes.set_xlim(0, min(100, 1.25 * max(*rates, *target, 0.0)) or 1)
    row_labels(axes, labels, characters)
    axes.hlines(range(len(rates)), 0, rates, color=PALE_BLUE, linewidth=min(26, 80 / len(rates)))
    counts = [f"{round(group['mean'] * group['n']):,} of {group['n']:,}" for group in groups]
    for row, count in enumerate(counts):
        write(axes, 0, row, count, shift=(4, 0), va="center", weight=600)
    _mark_target(axes, target)
    x_axis(axes, outcome_label(voice), most=4)
    found = "; ".join(f"{label} {count}".strip() for label, count in zip(labels, counts, strict=True))
    return canvas.picture(f"The data: {found}."), "Each bar is the share of cases with the event."


def _line(voice: Voice, comparison: Record) -> tuple[Picture, str]:
    plots, levels = voice.results["plots"], voice.results["levels"][2:]
    x, y = np.array(plots["dots"]["pairs"]).T * [[1], [voice.per_unit]]
    line, band = (np.array([level[key] for level in levels]) * voice.per_unit for key in ("estimate", "hdi"))
    limits = padded(y.min(), y.max(), line.min(), line.max())
    canvas = Canvas(WIDTH, HEIGHT, left=0.14 + 0.062 * max(len(rough(end, 2)) for end in limits), top=0.24, bottom=0.58)
    axes = canvas.panel()
    axes.set(xlim=padded(*plots["x"]), ylim=limits)
    axes.plot(x, y, "o", color=BLUE, alpha=0.45, markersize=3.4 if len(x) < 150 else 2.2, mew=0)
    if has_line := comparison["verdict"] != "withheld":
        axes.fill_between(plots["x"][2:], *band.T, color=PALE_BLUE, linewidth=0, alpha=0.7)
        axes.plot(plots["x"][2:], line, color=INK, linewidth=1.3)
    x_axis(axes, voice.name(comparison["group"]), most=4)
    y_axis(axes, outcome_label(voice))
    alt = f"The data: {voice.outcome_name} against {voice.name(comparison['group'])}."
    return canvas.picture(alt), "Dots are the data." + " The band is where the true line very likely runs." * has_line


def _mark_target(axes: Axes, target: list[float]) -> None:
    for value in target:
        axes.axvline(value, color=GREY, linewidth=0.9, linestyle=(0, (3, 2)))
        write(axes, value, 1, "Target", on=axes.get_xaxis_transform(), shift=(0, 4), ha="center", color=GREY)
