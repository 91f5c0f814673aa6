"""The house style, and turning a drawing into SVG."""

import textwrap
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from bayesbrief.report.figures.labels import ROW_LABEL, TICK_LABEL, differing_parts, fit_ticks
from bayesbrief.report.figures.narrow import make_narrow
from bayesbrief.report.figures.svg import POINTS_PER_INCH, to_svg
from bayesbrief.report.words.numbers import rough
from bayesbrief.report.words.voice import shorten
from bayesbrief.resources import TEMPLATES

# Blue and orange stay apart for colour-blind readers, and differ in lightness for greyscale.
# templates/screen.css replaces each of these, and white, in the dark theme.
INK, BLUE, PALE_BLUE, ORANGE, SAND, GREY, PALE = (
    "#1b2733",
    "#17507e",
    "#b4d0e7",
    "#a85400",
    "#fbeedb",
    "#5f6b77",
    "#dde2e7",
)
SMALL = 7.5
WIDEST_ON_A_PHONE = 3.5
LONGEST_ALT = 2000
INCHES_PER_CHARACTER = 0.06

for _font in (TEMPLATES / "fonts").glob("*.otf"):
    font_manager.fontManager.addfont(_font)

STYLE: Any = {
    "font.family": "sans-serif",
    "font.sans-serif": ["Inter"],
    "font.size": 8,
    "svg.fonttype": "none",
    "text.parse_math": False,  # a label such as $5_$ is text
    "text.color": INK,
    "axes.edgecolor": GREY,
    "axes.linewidth": 0.6,
    "lines.solid_capstyle": "butt",
}


@dataclass(frozen=True)
class Picture:
    svg: str
    alt: str
    narrow: str | None = None
    """What a phone shows in place of a wide `svg`."""


class Canvas:
    """A figure with fixed margins in inches. Automatic layout and tick objects would triple the drawing time."""

    def __init__(self, width: float, height: float, left: float = 0.1, top: float = 0.08, bottom: float = 0.42) -> None:
        self.width, self.height, self.left, self.top, self.bottom = width, height, left, top, bottom
        self.figure = Figure(figsize=(width, height), dpi=POINTS_PER_INCH, frameon=False)

    def panel(self, start: float = 0, end: float = 1) -> Axes:
        """Axes over a share of the width inside the margins."""
        inner = self.width - self.left - 0.12
        left, width = (self.left + start * inner) / self.width, (end - start) * inner / self.width
        axes = self.figure.add_axes(
            (left, self.bottom / self.height, width, 1 - (self.bottom + self.top) / self.height)
        )
        axes.set_axis_off()
        return axes

    def picture(self, alt: str, narrow: Canvas | None = None) -> Picture:
        """`alt` states what the figure finds. `narrow` is for a drawing that rearranging would not fit to a phone."""
        alt = shorten(alt, LONGEST_ALT)
        # Labels in other scripts are set by the reader's fonts; only their widths are estimated here.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            fit_ticks(self.figure)
            svg = to_svg(self.figure, alt)
            if narrow is None and self.width > WIDEST_ON_A_PHONE:
                make_narrow(self.figure)
                narrow = self
            return Picture(svg, alt, to_svg(narrow.figure, alt) if narrow else None)


def write(
    axes: Axes, x: float, y: float, text: str, *, on: Any = "data", shift: tuple[float, float] = (0, 0), **style: Any
) -> None:
    """Text at a point, shifted by points. `on` names the coordinates as for `annotate`."""
    style.setdefault("size", SMALL)
    axes.annotate(text, (x, y), shift, xycoords=on, textcoords="offset points", annotation_clip=False, **style)


def x_axis(
    axes: Axes, label: str = "", ticks: dict[float, str] | None = None, most: int = 6, factor: float = 1
) -> None:
    """Call once the limits are set. Ticks show the values times `factor`."""
    if ticks is None:
        low, high = axes.get_xlim()
        ticks = {value / factor: text for value, text in _ticks((low * factor, high * factor), most).items()}
    along = axes.get_xaxis_transform()
    axes.plot([0, 1], [0, 0], color=GREY, linewidth=0.6, transform=axes.transAxes, clip_on=False)
    axes.plot(
        list(ticks),
        [0] * len(ticks),
        linestyle="",
        marker=3,
        markersize=2.5,
        color=GREY,
        mew=0.6,
        transform=along,
        clip_on=False,
    )
    for position, text in ticks.items():
        write(axes, position, 0, text, on=along, shift=(0, -5), ha="center", va="top", color=GREY, label=TICK_LABEL)
    room = int(axes.get_position().width * axes.figure.bbox_inches.width / INCHES_PER_CHARACTER) + 4  # type: ignore[union-attr]
    write(axes, 0.5, 0, shorten(label, room), on="axes fraction", shift=(0, -17), ha="center", va="top", color=GREY)


def y_axis(axes: Axes, label: str = "", ticks: dict[float, str] | None = None) -> None:
    ticks = _ticks(axes.get_ylim(), 5) if ticks is None else ticks
    along = axes.get_yaxis_transform()
    axes.hlines(list(ticks), 0, 1, color=PALE, linewidth=0.5, transform=along, zorder=0)
    for position, text in ticks.items():
        write(axes, 0, position, text, on=along, shift=(-3, 0), ha="right", va="center", color=GREY)
    write(axes, 0, 1, shorten(label, 46), on=("figure fraction", "axes fraction"), shift=(1, 5), color=GREY)


def row_labels(axes: Axes, labels: Sequence[str], characters: int) -> None:
    """Rows are at y = 0, 1, ... from the top."""
    axes.set_ylim(len(labels) - 0.4, -0.6)
    lines, size = 2 if len(labels) <= 6 else 1, min(SMALL, 120 / len(labels))
    if len({fit(label, characters) for label in labels}) < len(set(labels)):
        labels = differing_parts(labels)
    for row, label in enumerate(labels if any(labels) else []):
        wrapped = textwrap.wrap(fit(label, max(characters, (characters - 2) * lines)), characters)
        wrapped = wrapped if len(wrapped) <= lines else [fit(label, characters)]
        # Line by line, since matplotlib would align several by its own widths, which are wrong for other scripts.
        for number, text in enumerate(wrapped):
            shift = -4, 1.2 * size * ((len(wrapped) - 1) / 2 - number)
            style: dict[str, Any] = {"ha": "right", "va": "center", "size": size, "label": ROW_LABEL}
            write(axes, 0, row, text, on=axes.get_yaxis_transform(), shift=shift, **style)


def fit(label: str, characters: int) -> str:
    """Shortened to a width in which ideographs count double."""
    return shorten(label, characters // 2 if any(ord(letter) > 0x2E7F for letter in label) else characters)


def label_room(labels: Sequence[str], most: int) -> tuple[int, float]:
    """Characters per line, and the left margin that they need."""
    characters = min(most, max(len(label) * (1 + any(ord(letter) > 0x2E7F for letter in label)) for label in labels))
    return characters, 0.16 + characters * INCHES_PER_CHARACTER * 1.08


def padded(*values: float, share: float = 0.06) -> tuple[float, float]:
    low, high = min(values), max(values)
    margin = share * (high - low) or abs(high) * 0.01 or 1
    return low - margin, high + margin


def _ticks(limits: tuple[float, float], most: int) -> dict[float, str]:
    """Fewer where the numbers are long."""
    for count in range(most, 0, -1):
        values = MaxNLocator(count, steps=[1, 2, 5, 10], min_n_ticks=1).tick_values(*limits)
        width = limits[1] - limits[0]
        ticks = {v: rough(v, 14) if abs(v) > 1e-9 * width else "0" for v in values if limits[0] <= v <= limits[1]}
        if sum(len(text) + 2 for text in ticks.values()) <= 8 * most:
            break
    return ticks
