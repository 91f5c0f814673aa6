"""Keeping a figure's labels apart, distinct and inside it."""

import io
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise, takewhile

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Annotation
from matplotlib.transforms import Bbox

from bayesbrief.report.figures.svg import Renderer

ROW_LABEL, TICK_LABEL = "row", "tick"


def labels_of(axes: Axes, role: str | None = None) -> list[Annotation]:
    texts = [text for text in axes.texts if isinstance(text, Annotation) and text.get_text()]
    return [text for text in texts if role in (None, text.get_label())]


def fit_ticks(figure: Figure) -> None:
    """Every other label goes until none touch. Zero stays."""
    for axes in figure.axes:
        ticks = sorted(labels_of(axes, TICK_LABEL), key=lambda tick: tick.xy[0])
        keep_inside(figure, ticks[:1] + ticks[-1:])
        while any(left.x1 + 2 > right.x0 for left, right in pairwise(map(_extent, ticks))):
            kept = next((place % 2 for place, tick in enumerate(ticks) if tick.xy[0] == 0), 0)
            for tick in ticks[1 - kept :: 2]:
                tick.remove()
            ticks = ticks[kept::2]


def keep_inside(figure: Figure, texts: Iterable[Annotation]) -> None:
    """A label that would cross an edge is moved in, and set smaller if it is wider than the whole figure."""
    room = figure.bbox.width - 2
    for text in texts:
        if (box := _extent(text)).width > room:
            text.set_fontsize(float(text.get_fontsize()) * room / box.width)
            box = _extent(text)
        x, y = text.xyann
        text.xyann = (x + max(0, 1 - box.x0) - max(0, box.x1 - room - 1), y)


def differing_parts(labels: Sequence[str]) -> list[str]:
    """Without the words that all share at either end, for labels that shortening would make alike."""
    words = [label.split() for label in labels]
    start = _shared_words([each[:-1] for each in words])
    end = _shared_words([each[:start:-1] for each in words])
    before, after = "…" if start else "", "…" if end else ""
    return [before + " ".join(each[start : len(each) - end]) + after for each in words]


def _shared_words(words: list[list[str]]) -> int:
    return len(list(takewhile(lambda same_place: len(set(same_place)) == 1, zip(*words, strict=False))))


def _extent(text: Annotation) -> Bbox:
    return text.get_window_extent(_measurer())


@cache
def _measurer() -> Renderer:
    return Renderer(1, 1, io.StringIO())
