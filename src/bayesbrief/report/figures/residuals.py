"""A model's errors against each numeric column."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from bayesbrief.report.figures.canvas import BLUE, GREY, INK, ORANGE, Canvas, Picture, padded, x_axis, y_axis
from bayesbrief.report.sentences import figures as alts
from bayesbrief.report.sentences.catalogue import say
from bayesbrief.report.words.voice import Voice
from bayesbrief.results.residuals import ResidualPlot, Scatter

MOST_PANELS, PANEL_WIDTH, GAP = 3, 2.3, 0.07


def residuals_figure(voice: Voice, residuals: Sequence[ResidualPlot], per_unit: float) -> Picture:
    """Those with a pattern come first."""
    if voice.settings.models and "at_least" in voice.layout.facts:  # steps on a scale of answers are no percentages
        per_unit = 1
    shown = sorted(residuals, key=lambda each: not each.has_pattern)[:MOST_PANELS]
    canvas = Canvas(max(3.3, PANEL_WIDTH * len(shown)), 1.6, left=0.5, top=0.22)
    errors = [per_unit * error for each in shown for _, error in each.scatter.points or each.scatter.bins]
    for place, each in enumerate(shown):
        axes = canvas.panel(place / len(shown), (place + 1) / len(shown) - GAP)
        x_unit = 1 if each.column else per_unit
        x, _ = draw_scatter(axes, each.scatter, x_unit, per_unit)
        means = np.array(each.scatter.bins) * [x_unit, per_unit]
        axes.plot(*means.T, color=ORANGE if each.has_pattern else BLUE, linewidth=1.5, zorder=3)
        axes.axhline(0, color=INK, linewidth=0.6)
        axes.set(xlim=padded(*x), ylim=padded(0, *errors))
        x_axis(axes, voice.name(each.column) if each.column else "Prediction", most=4)
        y_axis(axes, "" if place else "Real minus predicted")
    return canvas.picture(" ".join(_finding(voice, each) for each in shown))


def _finding(voice: Voice, plot: ResidualPlot) -> str:
    case = "pattern" if plot.has_pattern else "uneven" if plot.is_uneven else "none"
    return say(alts.ERRORS, case, column=voice.quoted(plot.column) if plot.column else "the prediction")


def draw_scatter(axes: Axes, scatter: Scatter, x_unit: float, y_unit: float) -> np.ndarray:
    """Single points if there are any, and otherwise the bins' means. Returns their x and y."""
    drawn = (np.array(scatter.points or scatter.bins) * [x_unit, y_unit]).T
    size = 4 if len(drawn[0]) <= 40 else 2.6
    axes.plot(*drawn, "o", color=GREY, markersize=size, markeredgewidth=0, alpha=0.7, zorder=1)
    return drawn
