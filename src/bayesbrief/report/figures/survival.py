"""Kaplan-Meier curves."""

from math import ceil
from typing import Any

import numpy as np

from bayesbrief.report.figures.canvas import BLUE, GREY, INK, ORANGE, Canvas, Picture, fit, write, x_axis, y_axis
from bayesbrief.report.figures.difference import HEIGHT
from bayesbrief.report.figures.observations import WIDTH
from bayesbrief.report.words.numbers import rough
from bayesbrief.report.words.voice import Voice
from bayesbrief.results.comparison import AnyComparison
from bayesbrief.results.data import Series

STYLES = ((ORANGE, "-"), (BLUE, "-"), (INK, (0, (4, 1.5))), (GREY, (0, (1, 1))), (BLUE, (0, (4, 1.5))))
LONGEST_LABEL = 18
AXIS_HEIGHT, KEY_LINE, KEY_STROKE = 0.4, 0.14, 0.2  # inches


def survival_figure(voice: Voice, horizon: float, comparison: AnyComparison) -> Picture:
    """Of too many groups to tell apart, the baseline and the one that the page features."""
    assert voice.results.plots.chart, "a time to an event has its curves"
    curves = voice.results.plots.chart.series
    if len(curves) > len(STYLES):
        curves = [each for each in curves if each.label in (comparison.baseline, comparison.group)]
    labels = [fit(voice.group_name(each.label), LONGEST_LABEL) for each in curves]
    lowest = min(each.y[-1] for each in curves)
    bottom = 0 if lowest < 0.6 else 1 - 1.15 * max(1 - lowest, 1e-6)

    key_height = KEY_LINE * ceil(len(curves) / 2)
    canvas = Canvas(WIDTH, HEIGHT, left=0.3 if lowest < 0.97 else 0.42, top=0.24, bottom=AXIS_HEIGHT + key_height)
    axes = canvas.panel()
    end = max(horizon, *(each.x[-1] for each in curves))
    axes.set(xlim=(0, 1.02 * end), ylim=(100 * bottom, 100 + 2 * (1 - bottom)))
    inches = canvas.figure.dpi_scale_trans
    for index, (curve, label, (colour, dashes)) in enumerate(zip(curves, labels, STYLES, strict=False)):
        style: dict[str, Any] = {"color": colour, "linestyle": dashes, "linewidth": 1.3}
        axes.plot([0, *curve.x], 100 * np.array([1, *curve.y]), drawstyle="steps-post", **style)
        x, y = 0.1 + index % 2 * (WIDTH - 0.1) / 2, key_height - KEY_LINE * (index // 2 + 0.5)
        axes.plot([x, x + KEY_STROKE], [y, y], transform=inches, clip_on=False, **style)
        write(axes, x + KEY_STROKE, y, label, on=inches, shift=(3, 0), va="center")
    axes.axvline(horizon, color=GREY, linewidth=0.9, linestyle=(0, (3, 2)))
    x_axis(axes, voice.axis_label, most=4)
    y_axis(axes, "Still without the event (%)")
    shares = "; ".join(f"{label} {_share_at(horizon, each):.0%}" for label, each in zip(labels, curves, strict=True))
    return canvas.picture(f"The data. Share still without the event at {rough(horizon, 4)}: {shares}.")


def _share_at(time: float, curve: Series) -> float:
    return float(np.interp(time, curve.x, curve.y))
