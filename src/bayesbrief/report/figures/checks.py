"""Does the model fit? Predictive ranges, the update from prior to posterior, and the model's structure."""

import textwrap
from typing import Any

import numpy as np
from matplotlib.colors import LinearSegmentedColormap, to_rgba

from bayesbrief.report.figures.canvas import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    PALE_BLUE,
    Canvas,
    Picture,
    label_room,
    padded,
    row_labels,
    write,
    x_axis,
)
from bayesbrief.report.figures.difference import difference_label
from bayesbrief.report.figures.evidence import HALF, WIDE
from bayesbrief.report.figures.narrow import NARROW
from bayesbrief.report.sentences import figures as alts
from bayesbrief.report.sentences.catalogue import say
from bayesbrief.report.words.numbers import rough
from bayesbrief.report.words.voice import Voice, shorten
from bayesbrief.results.comparison import Comparison
from bayesbrief.results.models import Diagram, GridMasses, Node, PredictiveRange, Updating

SHADES = LinearSegmentedColormap.from_list(
    "shades", [to_rgba(BLUE, 0.04), to_rgba(BLUE)]
)  # by opacity, to suit either theme
SERIES = {
    "prior": ("Model, before the data", GREY),
    "posterior": ("Model, after the data", BLUE),
    "observed": ("Real data", INK),
}


def predictive_figure(voice: Voice, groups: list[PredictiveRange]) -> Picture:
    labels = [voice.name(group.label or "") for group in groups]
    characters, left = label_room([*labels, " "], 9)
    canvas = Canvas(HALF, 2.3, left, top=0.1)
    axes = canvas.panel(0, 0.54)
    by_series = np.array([[group.prior, group.posterior, group.observed] for group in groups]).swapaxes(0, 1)
    ranges = dict(zip(SERIES, by_series * voice.per_unit, strict=True))
    low, high = padded(*ranges["observed"].ravel(), *ranges["posterior"].ravel())
    reach = high - low
    axes.set_xlim(padded(low, high, *ranges["prior"].clip(low - reach, high + reach).ravel(), share=0.02))
    row_labels(axes, labels, characters)
    for place, (name, (words, colour)) in enumerate(SERIES.items()):
        rows, quantiles = np.arange(len(groups)) + 0.26 * (place - 1), ranges[name].T
        axes.hlines(rows, quantiles[0], quantiles[4], color=colour, linewidth=0.9)
        axes.hlines(rows, quantiles[1], quantiles[3], color=colour, linewidth=5)
        axes.plot(quantiles[2], rows, "o", color=colour, markerfacecolor="white", markersize=4)
        for row in rows:
            write(axes, 1, row, words, on=axes.get_yaxis_transform(), shift=(4, 0), va="center", color=colour)
    x_axis(axes, voice.simulated_label, most=4)
    found = [
        say(
            alts.PREDICTIVE_RANGE,
            among=label and f" for {label}",
            observed=_span(real),
            simulated=_span(fitted),
        )
        for label, real, fitted in zip(labels, ranges["observed"], ranges["posterior"], strict=True)
    ]
    return canvas.picture(" ".join(found))


def _span(quantiles: np.ndarray) -> str:
    return f"{rough(quantiles[0], 3)} to {rough(quantiles[-1], 3)}"


def updating_figure(voice: Voice, updating: Updating, comparison: Comparison) -> Picture:
    canvas = Canvas(HALF, 2.3, top=0.1)
    axes, (low, high) = canvas.panel(), np.array(comparison.hdi) * voice.per_unit
    top = max(*updating.likelihood.height, *updating.posterior.height)
    limits = padded(low - 0.7 * (high - low), high + 0.7 * (high - low), share=0)
    prior = updating.prior
    top = max(top, min(3 * top, np.interp(np.linspace(*limits, 50) / voice.per_unit, prior.x, prior.height).max()))
    axes.set(xlim=limits, ylim=(0, 1.35 * top))
    series = [
        (prior, "Prior: before the data", GREY, (0, (1, 1.5))),
        (updating.likelihood, "Likelihood: the data alone", ORANGE, (0, (4, 2))),
        (updating.posterior, "Posterior: both together", BLUE, "-"),
    ]
    for place, (curve, words, colour, dashes) in enumerate(series):
        style: dict[str, Any] = {"color": colour, "linestyle": dashes, "linewidth": 1.3}
        marker = "o" if curve.is_discrete else ""
        axes.plot(np.array(curve.x) * voice.per_unit, curve.height, marker=marker, markersize=2.5, **style)
        axes.plot([0, 0.07], [0.97 - 0.075 * place] * 2, transform=axes.transAxes, **style)
        write(axes, 0.09, 0.97 - 0.075 * place, words, on="axes fraction", va="center", color=colour)
    x_axis(axes, difference_label(voice, comparison), most=5)
    peaks = {"prior": prior, "likelihood": updating.likelihood}
    found = {name: voice.number(each.x[np.argmax(each.height)], comparison.hdi) for name, each in peaks.items()}
    estimate = voice.number(comparison.estimate, comparison.hdi)
    return canvas.picture(say(alts.UPDATING, None, difference=voice.difference, estimate=estimate, **found))


def diagram_figure(voice: Voice, diagram: Diagram) -> Picture:
    """Parameters in rows by how far they are from the data, with an arrow for each direct dependence."""
    likelihood = voice.likelihoods[diagram.likelihood].name
    outcome = Node(name="", label=voice.outcome_name, prior=likelihood, parents=diagram.parents)
    nodes = {node.name: node for node in (*diagram.parameters, outcome)}

    def depth(name: str) -> int:
        return max((1 + depth(other) for other, node in nodes.items() if name in node.parents), default=0)

    # Every parameter has a column of its own, so that arrows pass between the boxes and not through them.
    order = sorted(list(nodes)[:-1], key=depth)
    order = order[::2] + order[1::2][::-1]
    places = {name: ((column + 0.5) / len(order), depth(name)) for column, name in enumerate(order)} | {"": (0.5, 0)}
    levels = max(map(depth, nodes)) + 1
    canvas = Canvas(WIDE, 0.8 * levels, top=0.02, bottom=0.02)
    axes = canvas.panel()
    axes.set(xlim=(0, 1), ylim=(-0.45, levels - 0.55))
    characters = max(10, min(30, 108 // len(order)))
    for name, node in nodes.items():
        x, y = places[name]
        for start_x, start_y in (places[parent] for parent in node.parents if parent in places):
            arrow = {"arrowstyle": "-|>", "color": GREY, "linewidth": 0.7, "shrinkA": 0, "shrinkB": 0}
            axes.annotate(
                "", (x + 0.06 * (start_x - x), y + 0.27), (start_x, start_y - 0.2), arrowprops=arrow, zorder=1
            )
        lines = [
            shorten(node.label, characters),
            *textwrap.wrap(shorten(node.prior, 2 * characters - 4), characters),
        ]
        box = {
            "boxstyle": "round,pad=0.55",
            "facecolor": "white" if name else PALE_BLUE,
            "edgecolor": BLUE,
            "linewidth": 0.7,
        }
        write(axes, x, y, "\n".join(lines), ha="center", va="center", bbox=box, size=7, linespacing=1.35)
    names = ", ".join(node.label for node in diagram.parameters)
    alt = f"Diagram of the model: the outcome is {likelihood}, and depends on {names or 'no free parameter'}."
    return canvas.picture(alt, _diagram_in_one_column([nodes[name] for name in sorted(nodes, key=depth)[::-1]]))


def _diagram_in_one_column(nodes: list[Node]) -> Canvas:
    """The outcome comes last. Arrows run down the right, in one lane for each box that they enter."""
    canvas = Canvas(NARROW, 0.44 * len(nodes), left=0.02, top=0.02, bottom=0.02)
    axes, rows, edge = canvas.panel(), {node.name: row for row, node in enumerate(nodes)}, 0.86
    axes.set(xlim=(-0.01, 1), ylim=(len(nodes) - 0.5, -0.5))
    fills = ["white" if node.name else PALE_BLUE for node in nodes]
    axes.barh(range(len(nodes)), edge, 0.82, color=fills, edgecolor=BLUE, linewidth=0.7)
    for row, node in enumerate(nodes):
        write(axes, 0.02, row, shorten(node.label, 42), shift=(0, 2.5), weight=600)
        write(axes, 0.02, row, shorten(node.prior, 42), shift=(0, -7.5))
    children = [node for node in nodes if rows.keys() & node.parents]
    for lane, node in zip(np.linspace(0.99, edge + 0.05, len(children)), reversed(children), strict=True):
        end = rows[node.name] - 0.15
        for start in (rows[parent] + 0.15 for parent in node.parents if parent in rows):
            axes.plot([edge, lane, lane, edge], [start, start, end, end], color=GREY, linewidth=0.7)
        axes.plot(edge, end, marker=4, color=GREY, markersize=4)
    return canvas


def grid_figure(voice: Voice, grid: GridMasses, comparison: Comparison) -> Picture:
    canvas = Canvas(5.6, 2.75, left=0.5, top=0.4)
    rates = 100 * np.array(grid.rates)
    ticks = {rate: rough(rate) for rate in rates[:: max(1, len(rates) // 5)]}
    top = max(np.max(grid.prior), np.max(grid.posterior))
    for start, masses, title in ((0, grid.prior, "Before the data"), (0.56, grid.posterior, "After the data")):
        axes = canvas.panel(start, start + 0.44)
        axes.pcolormesh(rates, rates, masses, cmap=SHADES, vmin=0, vmax=top, rasterized=len(rates) > 15)
        x_axis(axes, f"Rate for {voice.name(comparison.group, 22)} (%)", ticks)
        for rate, text in ticks.items():
            write(
                axes, 0, rate, text, on=axes.get_yaxis_transform(), shift=(-3, 0), ha="right", va="center", color=GREY
            )
        label = f"Rate for {voice.name(comparison.baseline or '', 22)} (%)"
        write(
            axes, 0, 0.5, label, on="axes fraction", shift=(-20, 0), rotation=90, ha="center", va="center", color=GREY
        )
        write(axes, 0, 1, title, on="axes fraction", shift=(0, 6), weight=600, size=8)
    row, column = np.unravel_index(np.argmax(grid.posterior), np.shape(grid.posterior))
    group, baseline = voice.quoted(comparison.group), voice.baseline(comparison)
    return canvas.picture(
        say(alts.GRID, group=group, group_rate=rough(rates[column]), baseline=baseline, baseline_rate=rough(rates[row]))
    )
