"""The data themselves."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes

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
from bayesbrief.report.sentences import captions
from bayesbrief.report.sentences.catalogue import say
from bayesbrief.report.words.label import label
from bayesbrief.report.words.levels import shown_levels
from bayesbrief.report.words.numbers import rough
from bayesbrief.report.words.voice import Voice
from bayesbrief.results import fit
from bayesbrief.results.comparison import AnyComparison, Comparison
from bayesbrief.results.data import Dots

WIDTH = 2.85
GOLDEN = 0.6180339887  # spreads dots evenly without random numbers
MOST_LABELLED = 4
FAR = 4  # values this many times the bulk's range away would squash the rest


def data_figure(voice: Voice, comparison: AnyComparison) -> tuple[Picture, str]:
    """The figure and its caption."""
    return voice.picture(comparison) or PICTURES[voice.layout.picture](voice, comparison)


def group_rows(voice: Voice) -> tuple[Canvas, list[str], int]:
    labels = [voice.group_name(group.label) for group in voice.results.plots.groups]
    characters, left = label_room(labels, 11) if len(labels) > 1 else (1, 0.15)
    return Canvas(WIDTH, HEIGHT, left, top=0.24, bottom=0.58), labels if len(labels) > 1 else [""], characters


def levels_to_draw(voice: Voice, comparison: AnyComparison) -> tuple[list[float], str]:
    """The level that the headline quotes for each group, and what such a level is called."""
    shown, levels = shown_levels(voice, comparison), comparison.levels
    how = ("adjusted" if levels.is_adjusted else "estimated") if shown.is_estimated else None
    is_rate = voice.is_rate or comparison.estimand in ("per_unit", "ratio_of_totals")
    name = say(captions.LEVEL, how, "rate" if is_rate else None, levels.statistic)
    return shown.levels[-len(voice.results.plots.groups) :], name


def _spread(voice: Voice, comparison: AnyComparison) -> tuple[Picture, str]:
    plots, (canvas, labels, characters) = voice.results.plots, group_rows(voice)
    axes, (levels, bar) = canvas.panel(), levels_to_draw(voice, comparison)
    target = [comparison.levels.baseline] if voice.relation == "target" else []
    row_labels(axes, labels, characters)
    marks = [*levels, *target]
    caption = _dots(axes, voice, plots.dots, marks, bar) if plots.dots else _boxes(axes, voice, marks, bar)
    found = mark_levels(axes, voice, comparison, labels, levels)
    mark_target(axes, target)
    x_axis(axes, voice.axis_label, most=4, factor=voice.per_unit)
    return canvas.picture(f"The data. {bar.capitalize()}: {found}."), caption


def _dots(axes: Axes, voice: Voice, values: Dots, marks: list[float], bar: str) -> str:
    """Draws the values on an axis that also takes in `marks`, and returns the caption."""
    plots = voice.results.plots
    dots = [np.array(group) for group in values.groups]
    everything = np.concatenate(dots)
    low, high = np.quantile(everything, [0.05, 0.95])
    shown = everything[np.abs(everything - (low + high) / 2) <= FAR * (high - low)] if high > low else everything
    axes.set_xlim(limits := padded(shown.min(), shown.max(), *marks))
    is_paired = values.pairs is not None and len(values.pairs) <= 60
    if is_paired:
        axes.plot(np.array(values.pairs).T, [0, 1], color=PALE_BLUE, linewidth=0.6)
    scatter = 0 if is_paired else 0.44
    rows = np.concatenate([row + scatter * (np.arange(len(d)) * GOLDEN % 1 - 0.5) for row, d in enumerate(dots)])
    size = 3.4 if len(everything) < 150 else 2.2
    axes.plot(
        everything.clip(*limits), rows, "o", color=BLUE, alpha=0.45, markersize=size, mew=0, rasterized=len(rows) > 400
    )
    is_thinned = len(everything) < sum(group.n for group in plots.groups)
    sentences = [say(captions.SPREAD, "some_dots" if is_thinned else "all_dots", bar=bar)]
    if is_paired:
        sentences.append(captions.PAIRS)
    if len(shown) < len(everything):
        sentences.append(captions.FAR_VALUES)
    return " ".join(sentences)


def _boxes(axes: Axes, voice: Voice, marks: list[float], bar: str) -> str:
    """In place of dots, when single values may not be shown."""
    plots = voice.results.plots
    boxes = {row: box for row, box in enumerate(plots.boxes or []) if box}
    spreads = [group.mean + side * group.sd for group in plots.groups if group.sd for side in (-1, 1)]
    ends = [end for box in boxes.values() for end in box] or spreads
    axes.set_xlim(padded(*ends, *marks, share=0.2))
    for row, box in boxes.items():
        axes.fill_between(box, row - 0.2, row + 0.2, color=PALE_BLUE, linewidth=0)
    return say(captions.SPREAD, "boxes" if boxes else "no_boxes", bar=bar)


def _rates(voice: Voice, comparison: AnyComparison) -> tuple[Picture, str]:
    counts = [f"{round(group.mean * group.n):,} of {group.n:,}" for group in voice.results.plots.groups]
    picture, bar = bars_figure(voice, comparison, counts)
    is_adjusted = comparison.levels.is_adjusted and comparison.verdict != "withheld"
    return picture, say(
        captions.RATES,
        "clustered" if is_of_average_cluster(voice, comparison) else None,
        "adjusted" if is_adjusted else None,
        bar=bar,
        cluster=voice.cluster,
    )


def bars_figure(voice: Voice, comparison: AnyComparison, raw: list[str]) -> tuple[Picture, str]:
    """A bar for each group's level, labelled with that and the `raw` figures; and what the levels are called."""
    (canvas, labels, characters), (levels, bar) = group_rows(voice), levels_to_draw(voice, comparison)
    axes, target = canvas.panel(), [comparison.levels.baseline] if voice.relation == "target" else []
    low, high = min(*levels, *target, 0.0), max(*levels, *target, 0.0)
    high = 1.25 * high if high > low else 1 / voice.per_unit
    axes.set_xlim(1.25 * low, min(high, 1) if voice.is_rate else high)
    row_labels(axes, labels, characters)
    axes.hlines(range(len(levels)), 0, levels, color=PALE_BLUE, linewidth=min(26, 80 / len(levels)))
    texts = [level_text(voice, comparison, level) for level in levels]
    raw = ["" if is_of_average_cluster(voice, comparison) else f"({figures})" for figures in raw]
    for row, (text, figures) in enumerate(zip(texts, raw, strict=True)):
        write(axes, 1.25 * low, row, text, shift=(4, 0), va="center", weight=600)
        write(axes, 1.25 * low, row, figures, shift=(8 + 5 * max(map(len, texts)), 0), va="center", size=7)
    mark_target(axes, target)
    x_axis(axes, voice.axis_label, most=4, factor=voice.per_unit)
    found = "; ".join(
        f"{name} {text} {figures}".strip() for name, text, figures in zip(labels, texts, raw, strict=True)
    )
    return canvas.picture(f"The data. {bar.capitalize()}: {found}."), bar


def is_of_average_cluster(voice: Voice, comparison: AnyComparison) -> bool:
    """Pooled counts can be far from such a level, and would look like an error beside it."""
    return bool(voice.cluster) and comparison.levels.is_adjusted and comparison.verdict != "withheld"


def level_text(voice: Voice, comparison: AnyComparison, level: float) -> str:
    """As the headline has it, less any unit that the axis gives."""
    if not isinstance(comparison, Comparison):
        return voice.number(level) + ("%" if voice.is_rate else "")
    return voice.level(level, comparison.hdi).partition(" ")[0]


def _line(voice: Voice, comparison: AnyComparison) -> tuple[Picture, str]:
    voice = voice.unstepped
    plots, levels = voice.results.plots, voice.results.levels[2:]
    assert plots.x, "a line has values of the predictor"
    x, y = np.array(plots.dots.pairs if plots.dots else plots.bins).T * [[1], [voice.per_unit]]
    line = np.array([level.estimate for level in levels]) * voice.per_unit
    band = np.array([level.hdi for level in levels]) * voice.per_unit
    in_view = line if plots.dots else band  # averages spread less than the band does
    limits = padded(y.min(), y.max(), *in_view.ravel())
    canvas = Canvas(WIDTH, HEIGHT, left=0.14 + 0.062 * max(len(rough(end, 2)) for end in limits), top=0.24, bottom=0.58)
    axes = canvas.panel()
    axes.set(xlim=padded(*plots.x), ylim=limits)
    axes.plot(x, y, "o", color=BLUE, alpha=0.45, markersize=3.4 if len(x) < 150 else 2.2, mew=0)
    if has_line := comparison.verdict != "withheld":
        axes.fill_between(plots.x[2:], *band.T, color=PALE_BLUE, linewidth=0, alpha=0.7)
        axes.plot(plots.x[2:], line, color=INK, linewidth=1.3)
    x_axis(axes, voice.name(comparison.group), most=4)
    y_axis(axes, voice.axis_label)
    alt = f"The data: {voice.outcome_name} against {voice.name(comparison.group)}. {label(voice, comparison)}."
    caption = say(captions.LINE, "dots" if plots.dots else "bins")
    return canvas.picture(alt), f"{caption} {captions.BAND}" if has_line else caption


def with_caveat(voice: Voice, caption: str) -> str:
    return f"{caption} {captions.UNADJUSTED}" if voice.adjustment else caption


def mark_levels(axes: Axes, voice: Voice, comparison: AnyComparison, labels: list[str], levels: list[float]) -> str:
    """Draws a bar at each group's level, and returns the same in words."""
    rows = np.arange(len(levels))
    axes.vlines(levels, rows - 0.32, rows + 0.32, color=INK, linewidth=1.8, zorder=3)
    for row, level in enumerate(levels if len(levels) <= MOST_LABELLED else []):
        write(axes, level, row - 0.32, level_text(voice, comparison, level), shift=(0, 2), ha="center", weight=600)
    return "; ".join(f"{labels[row]} {voice.level(level, comparison.hdi)}".strip() for row, level in enumerate(levels))


def mark_target(axes: Axes, target: list[float]) -> None:
    for value in target:
        axes.axvline(value, color=GREY, linewidth=0.9, linestyle=(0, (3, 2)))
        write(axes, value, 1, "Target", on=axes.get_xaxis_transform(), shift=(0, 4), ha="center", color=GREY)


PICTURES: dict[fit.Picture, Callable[[Voice, AnyComparison], tuple[Picture, str]]] = {
    "dots": _spread,
    "bars": _rates,
    "line": _line,
}
