"""Skewed amounts on an axis where equal distances are equal ratios. Positions are base-10 logarithms."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from bayesbrief.report.figures.canvas import (
    BLUE,
    INCHES_PER_CHARACTER,
    INK,
    ORANGE,
    PALE_BLUE,
    Canvas,
    Picture,
    padded,
    row_labels,
    write,
    x_axis,
    y_axis,
)
from bayesbrief.report.figures.difference import HEIGHT
from bayesbrief.report.figures.observations import GOLDEN, WIDTH, group_rows, levels_to_draw, mark_target
from bayesbrief.report.sentences import captions
from bayesbrief.report.sentences.catalogue import say
from bayesbrief.report.words.numbers import rough
from bayesbrief.report.words.voice import Voice
from bayesbrief.results.comparison import AnyComparison
from bayesbrief.results.data import Dots

MOST_LABELLED, MOST_PAIRS_JOINED, MANY_DOTS = 3, 60, 150
MOST_TICKS, TICK_ROOM = 5, 30  # the room is in characters
RATIO_AXIS = "On this scale, each doubling takes the same room."
LIMITS = "Triangles lie beyond a limit."


def log_spread(voice: Voice, comparison: AnyComparison) -> tuple[Picture, str]:
    plots, (canvas, labels, characters) = voice.results.plots, group_rows(voice)
    axes, (levels, bar) = canvas.panel(), levels_to_draw(voice, comparison)
    marks = np.log10(levels)
    target = [np.log10(comparison.levels.baseline)] if voice.relation == "target" else []
    row_labels(axes, labels, characters)
    shown, sentences = _dots(axes, voice, plots.dots, bar) if plots.dots else _boxes(axes, voice, bar)
    axes.set_xlim(limits := padded(*shown, *marks, *target, share=0.1))
    rows = np.arange(len(levels))
    axes.vlines(marks, rows - 0.32, rows + 0.32, color=INK, linewidth=1.8, zorder=3)
    for row, level in enumerate(levels if len(levels) <= MOST_LABELLED else []):
        write(axes, marks[row], row - 0.32, voice.number(level, comparison.hdi), shift=(0, 2), ha="center", weight=600)
    mark_target(axes, target)
    x_axis(axes, voice.axis_label, log_ticks(limits))
    found = "; ".join(f"{labels[row]} {voice.level(level, comparison.hdi)}".strip() for row, level in enumerate(levels))
    picture = canvas.picture(f"The data, on a log axis. {bar.capitalize()}: {found}.")
    return picture, " ".join([*sentences, RATIO_AXIS])


def log_line(voice: Voice, comparison: AnyComparison) -> tuple[Picture, str]:
    plots = voice.results.plots
    assert plots.x, "a line has values of the predictor"
    x, y = np.array(plots.dots.pairs if plots.dots else plots.bins).T
    fitted = np.array([(level.estimate, *level.hdi) for level in voice.results.levels[2:]], float).reshape(-1, 3)
    line, low, high = np.log10(fitted.clip(y.min() / 10)).T  # a straight line for the average can pass below zero
    ticks = log_ticks(limits := padded(*np.log10([y.min(), y.max()]), *line))
    left = 0.14 + INCHES_PER_CHARACTER * max(map(len, ticks.values()), default=1)
    canvas = Canvas(WIDTH, HEIGHT, left, top=0.24, bottom=0.58)
    axes = canvas.panel()
    axes.set(xlim=padded(*plots.x), ylim=limits)
    sentences = [say(captions.LINE, "dots" if plots.dots else "bins")]
    sentences += _values(axes, voice, y, np.column_stack([x, np.log10(y)]), "v^")
    if comparison.verdict != "withheld":
        axes.fill_between(plots.x[2:], low, high, color=PALE_BLUE, linewidth=0, alpha=0.7)
        axes.plot(plots.x[2:], line, color=INK, linewidth=1.3)
        sentences.append(captions.BAND)
    x_axis(axes, voice.name(comparison.group), most=4)
    y_axis(axes, voice.axis_label, ticks)
    picture = canvas.picture(f"The data: {voice.outcome_name}, on a log axis, against {voice.name(comparison.group)}.")
    return picture, " ".join([*sentences, RATIO_AXIS])


def log_ticks(limits: tuple[float, float]) -> dict[float, str]:
    """The finest round values that fit."""
    powers = np.arange(np.floor(limits[0]), np.ceil(limits[1]) + 1)
    ladders = [np.outer(10**powers, multiples).ravel() for multiples in ((1, 2, 5), (1, 3))]
    ladders += [10 ** powers[powers % stride == 0] for stride in range(1, len(powers) + 1)]
    if limits[1] - limits[0] < 0.7:  # too narrow to hold two of those
        ladders.insert(0, np.array(MaxNLocator(4, steps=[1, 2, 5, 10]).tick_values(*np.power(10, limits))))
    for ladder in ladders:
        inside = ladder[(ladder >= 10 ** limits[0]) & (ladder <= 10 ** limits[1])]
        ticks = {float(np.log10(value)): rough(value, 12) for value in inside}
        if len(ticks) <= MOST_TICKS and sum(len(text) + 2 for text in ticks.values()) <= TICK_ROOM:
            break
    return ticks


def _dots(axes: Axes, voice: Voice, dots: Dots, bar: str) -> tuple[list[float], list[str]]:
    """The positions that the axis must take in, and the caption's sentences."""
    values = np.concatenate(dots.groups)
    is_paired = dots.pairs is not None and len(dots.pairs) <= MOST_PAIRS_JOINED
    scatter = 0 if is_paired else 0.44
    rows = [row + scatter * (np.arange(len(group)) * GOLDEN % 1 - 0.5) for row, group in enumerate(dots.groups)]
    is_thinned = len(values) < sum(group.n for group in voice.results.plots.groups)
    sentences = [say(captions.SPREAD, "some_dots" if is_thinned else "all_dots", bar=bar)]
    if is_paired:
        axes.plot(np.log10(np.array(dots.pairs)).T, [0, 1], color=PALE_BLUE, linewidth=0.6)
        sentences.append(captions.PAIRS)
    sentences += _values(axes, voice, values, np.column_stack([np.log10(values), np.concatenate(rows)]), "<>")
    return np.log10([values.min(), values.max()]).tolist(), sentences


def _values(axes: Axes, voice: Voice, values: np.ndarray, places: np.ndarray, pointers: str) -> list[str]:
    """Dots, and at a limit a triangle that points past it."""
    size, is_measured = 3.4 if len(values) < MANY_DOTS else 2.2, np.ones(len(values), bool)
    for name, pointer in zip(("lower_limits", "upper_limits"), pointers, strict=True):
        limits = np.array(voice.layout.facts.get(name, []), float)
        at_limit = np.isclose(values[:, None], limits, atol=0).any(axis=1)
        axes.plot(*places[at_limit].T, pointer, color=ORANGE, alpha=0.7, markersize=4, mew=0)
        is_measured &= ~at_limit
    axes.plot(*places[is_measured].T, "o", color=BLUE, alpha=0.45, markersize=size, mew=0, rasterized=len(values) > 400)
    return [] if is_measured.all() else [LIMITS]


def _boxes(axes: Axes, voice: Voice, bar: str) -> tuple[list[float], list[str]]:
    boxes = {row: np.log10(box) for row, box in enumerate(voice.results.plots.boxes or []) if box}
    for row, box in boxes.items():
        axes.fill_between(box, row - 0.2, row + 0.2, color=PALE_BLUE, linewidth=0)
    ends = [end for box in boxes.values() for end in box]
    return ends, [say(captions.SPREAD, "boxes" if boxes else "no_boxes", bar=bar)]
