"""Each group's data along the predictor, with its line."""

import numpy as np
from matplotlib.axes import Axes

from bayesbrief.report.figures.canvas import BLUE, GREY, ORANGE, Canvas, Picture, fit, padded, write, x_axis, y_axis
from bayesbrief.report.figures.difference import HEIGHT
from bayesbrief.report.figures.observations import WIDTH
from bayesbrief.report.sentences import slopes
from bayesbrief.report.sentences.catalogue import say
from bayesbrief.report.words.numbers import rough
from bayesbrief.report.words.voice import Voice
from bayesbrief.results.comparison import AnyComparison

MARKERS = {ORANGE: "s", BLUE: "o"}  # so that the groups stay apart in greyscale


def lines_figure(voice: Voice, comparison: AnyComparison) -> tuple[Picture, str]:
    """The two groups that page one leads with are in colour. Of the others only the lines show."""
    voice, plots = voice.unstepped, voice.results.plots
    labels = [group.label for group in plots.groups]
    colours = {labels.index(comparison.baseline or ""): ORANGE, labels.index(comparison.group): BLUE}
    points = {index: _points(voice, index) for index in colours}
    lines = _lines(voice) if comparison.verdict != "withheld" else []
    xs = [*(plots.x or []), *(x for each in points.values() for x in each[0])]
    ys = [y for each in (*points.values(), *lines) for y in each[1]]
    if not _shows_dots(voice) and lines:  # averages spread less than the bands do
        ys += [end for index in colours for end in lines[index][2:].ravel()]
    limits = padded(*ys or [0, 1])
    canvas = Canvas(WIDTH, HEIGHT, left=0.14 + 0.062 * max(len(rough(end, 2)) for end in limits), top=0.24, bottom=0.58)
    axes = canvas.panel()
    axes.set(xlim=padded(*xs), ylim=limits)
    for index, (x, y) in points.items():
        size = 3.2 if len(x) < 75 else 2
        axes.plot(x, y, MARKERS[colours[index]], color=colours[index], alpha=0.35, markersize=size, mew=0)
    for index, (x, y, low, high) in enumerate(lines):
        if index in colours:
            axes.fill_between(x, low, high, color=colours[index], linewidth=0, alpha=0.15)
        axes.plot(x, y, color=colours.get(index, GREY), linewidth=1.4 if index in colours else 0.6)
    _legend(axes, {colour: voice.group_name(labels[index]) for index, colour in colours.items()}, list(points.values()))
    predictor = voice.name(voice.settings.predictor or "")
    x_axis(axes, predictor, most=4)
    y_axis(axes, voice.axis_label)

    shown = "none" if not any(each.size for each in points.values()) else "dots" if _shows_dots(voice) else "bins"
    sentences = [say(slopes.POINTS, shown), say(slopes.LINES, voice.several) if lines else ""]
    alt = f"The data: {voice.outcome_name} against {predictor}, for each group."
    for index in colours if lines else ():
        first, last = (rough(end, 3) for end in lines[index][1, [0, -1]])
        alt += f" The line for {voice.quoted(labels[index])} goes from {first} to {last}."
    return canvas.picture(alt), " ".join(filter(None, sentences))


def _shows_dots(voice: Voice) -> bool:
    """A cloud of yeses and noes shows nothing."""
    dots = voice.results.plots.dots
    return dots is not None and any(dots.pairs_by_group or []) and not voice.counts_events


def _points(voice: Voice, index: int) -> np.ndarray:
    """x and y, of single values or of the means of bins."""
    plots = voice.results.plots
    assert plots.chart, "compared slopes always have a chart"
    pairs = list(zip(plots.chart.series[index].x, plots.chart.series[index].y, strict=True))
    if plots.dots and plots.dots.pairs_by_group and _shows_dots(voice):
        pairs = plots.dots.pairs_by_group[index]
    return np.reshape(pairs, (-1, 2)).T * [[1], [voice.per_unit]]


def _lines(voice: Voice) -> list[np.ndarray]:
    """By group: x, the estimate and the ends of its interval."""
    results, first = voice.results, len(voice.results.plots.groups) + 1
    if not (results.levels and results.plots.x):
        return []
    levels = np.array([[level.estimate, *level.hdi] for level in results.levels[first:]], float) * voice.per_unit
    return np.split(np.vstack([results.plots.x[first:], levels.T]), first - 1, axis=1)


def _legend(axes: Axes, names: dict[str, str], points: list[np.ndarray]) -> None:
    """In the upper corner that the data leave freer."""
    x, y = np.hstack(points)
    is_right = len(x) > 1 and np.mean((x - x.mean()) * (y - y.mean())) < 0
    for row, (colour, name) in enumerate(reversed(names.items())):
        shift, style = (-3 if is_right else 3, -2 - 10 * row), {"color": colour, "ha": "right" if is_right else "left"}
        write(
            axes,
            float(is_right),
            1,
            f"— {fit(name, 22)}",
            on="axes fraction",
            shift=shift,
            va="top",
            weight=600,
            **style,
        )
