"""Each group's answers as one stacked bar."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb

from bayesbrief.report.figures.canvas import (
    BLUE,
    INCHES_PER_CHARACTER,
    ORANGE,
    PALE_BLUE,
    SAND,
    Picture,
    fit,
    row_labels,
    write,
)
from bayesbrief.report.figures.observations import WIDTH, group_rows, level_text, levels_to_draw
from bayesbrief.report.words.levels import shown_levels
from bayesbrief.report.words.voice import Voice

CAPTION = "Each bar is one group’s answers, lowest on the left. Blue is {counted}."
MOST_LABELLED_BARS, NARROWEST_LABELLED = 8, 0.12
MOST_WITH_LEVELS = 4
KEY_LINES, KEY_SIZE, LINE_INCHES, SWATCH_INCHES = 4, 7, 0.135, 0.13
LUMINANCE = np.array([0.3, 0.59, 0.11])
ON_PALE, ON_DEEP = "#10161c", "#fefefe"  # not the colours of a theme, since the shades beneath stay the same in both
KEY_LABEL_LENGTHS = (40, 20, 12)


def stacked_figure(voice: Voice, counted: str, below: int) -> tuple[Picture, str]:
    """`below` answers lie under those that are `counted`."""
    chart, (canvas, labels, characters) = voice.results.plots.chart, group_rows(voice)
    assert chart, "ordered answers always have a chart"
    shares, answers = np.array([series.y for series in chart.series]), list(map(voice.name, chart.categories))
    colours = np.vstack([_shades(SAND, ORANGE, below)[::-1], _shades(PALE_BLUE, BLUE, len(answers) - below)])

    canvas.top = 0.05
    axes = canvas.panel()
    axes.set_xlim(0, 1)
    row_labels(axes, labels, characters)
    comparison = voice.results.comparisons[voice.results.featured]
    # Raw shares would not add up to an estimate.
    is_labelled = len(shares) <= MOST_LABELLED_BARS and not shown_levels(voice, comparison).is_estimated
    starts = np.cumsum(shares, axis=1) - shares
    for row, (own, start) in enumerate(zip(shares, starts, strict=True)):
        axes.broken_barh(list(zip(start, own, strict=True)), (row - 0.34, 0.68), facecolors=colours, linewidth=0)
        for index in np.flatnonzero(own >= NARROWEST_LABELLED) if is_labelled else []:
            ink = ON_PALE if colours[index] @ LUMINANCE > 0.57 else ON_DEEP
            middle = start[index] + own[index] / 2
            write(axes, middle, row, f"{own[index]:.0%}", ha="center", va="center", color=ink, size=KEY_SIZE)
    levels, bar = levels_to_draw(voice, comparison)
    texts = [level_text(voice, comparison, level) for level in levels]
    for row, text in enumerate(texts if len(texts) <= MOST_WITH_LEVELS else []):
        write(axes, 1, row - 0.34, f"Blue, {bar}: {text}", shift=(0, 2), ha="right", weight=600)
    _key(axes, answers, colours)
    found = "; ".join(f"{label} {text}" for label, text in zip(labels, texts, strict=True))
    picture = canvas.picture(f"The data. Share at {counted}: {found}.")
    return picture, CAPTION.format(counted=counted)


def _shades(pale: str, dark: str, count: int) -> np.ndarray:
    depths = np.linspace(0.1, 0.9, count) if count > 1 else np.full(count, 0.6)
    return np.outer(1 - depths, to_rgb(pale)) + np.outer(depths, to_rgb(dark))


def _key(axes: Axes, answers: list[str], colours: np.ndarray) -> None:
    """Beneath the bars. Labels are shortened until they fit; failing that, only the two ends are named."""
    for length in KEY_LABEL_LENGTHS:
        texts = [fit(answer, length) for answer in answers]
        if (places := _flow(texts))[-1][1] < KEY_LINES:
            break
    else:
        texts, colours = [texts[0], texts[-1]], colours[[0, -1]]
        places = _flow(texts)
    inches = axes.figure.dpi_scale_trans
    for text, colour, (x, line) in zip(texts, colours, places, strict=True):
        y = LINE_INCHES * (KEY_LINES - 0.5 - line)
        axes.plot(x + 0.04, y, "s", color=colour, markersize=6, mew=0, transform=inches, clip_on=False)
        write(axes, x + SWATCH_INCHES, y, text, on=inches, va="center", size=KEY_SIZE)


def _flow(texts: list[str]) -> list[tuple[float, int]]:
    """Each entry's distance from the left in inches, and its line."""
    places: list[tuple[float, int]] = []
    x, line = 0.05, 0
    for text in texts:
        width = SWATCH_INCHES + INCHES_PER_CHARACTER * (len(text) + 1)
        if x + width > WIDTH and places:
            x, line = 0.05, line + 1
        places.append((x, line))
        x += width
    return places
