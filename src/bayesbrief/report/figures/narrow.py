"""The same drawing rearranged for a phone. Merely scaled down, its labels could not be read."""

from itertools import groupby

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Annotation
from matplotlib.transforms import Bbox

from bayesbrief.report.figures.labels import ROW_LABEL, fit_ticks, keep_inside, labels_of

NARROW = 3.25
"""Inches. On a screen 360 px wide, that sets a label of 7.5 points at 11 px."""
WIDEST_LEFT, LEFT, ROW_HEIGHT = 1.1, 0.12, 0.48


def make_narrow(figure: Figure) -> None:
    """Text and margins keep their sizes. Panels that share their rows stay side by side; others are stacked."""
    width, height = figure.get_size_inches()
    boxes = {axes: axes.get_position().transformed(figure.transFigure - figure.dpi_scale_trans) for axes in figure.axes}
    first = boxes[figure.axes[0]]
    rows = labels_of(figure.axes[0], ROW_LABEL)
    if len(boxes) > 1 and not rows:
        figure.set_size_inches(NARROW, height * len(boxes))
        for place, axes in enumerate(reversed(figure.axes)):
            _move(axes, Bbox([[first.x0, first.y0], [NARROW - LEFT, first.y1]]).translated(0, place * height))
    else:
        left, added = first.x0, 0.0
        if rows and (left > WIDEST_LEFT or len(boxes) > 1):
            left, added = LEFT, max(0, ROW_HEIGHT * _lift_labels(figure, rows) - first.height)
        figure.set_size_inches(NARROW, height + added)
        squeeze = (NARROW - LEFT - left) / (width - LEFT - first.x0)
        for axes, box in boxes.items():
            start, end = left + squeeze * (box.intervalx - first.x0)
            _move(axes, Bbox([[start, box.y0], [end, box.y1 + added]]))
    fit_ticks(figure)
    keep_inside(figure, (text for axes in figure.axes for text in labels_of(axes) if len(text.get_text()) >= 8))


def _move(axes: Axes, inches: Bbox) -> None:
    axes.set_position(inches.transformed(axes.figure.dpi_scale_trans - axes.figure.transSubfigure))


def _lift_labels(figure: Figure, labels: list[Annotation]) -> int:
    """From the left of each row to above it. Returns the number of rows."""
    rows = [list(lines) for _, lines in groupby(labels, key=lambda line: line.xy[1])]
    for first, *others in rows:
        first.set(text=" ".join(line.get_text() for line in (first, *others)), ha="left", fontsize=7.5)
        first.set_bbox({"facecolor": "white", "alpha": 0.75, "linewidth": 0, "pad": 1})
        first.xy, first.xyann = (0, first.xy[1] - 0.5), (0, 0)
        for line in others:
            line.remove()
    for axes in figure.axes:
        axes.set_ylim(top=-0.75)
    return len(rows)
