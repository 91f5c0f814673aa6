"""How the analyst's models rank, and how they fit."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from bayesbrief.report.figures.canvas import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    PALE_BLUE,
    Canvas,
    Picture,
    fit,
    label_room,
    padded,
    row_labels,
    write,
    x_axis,
    y_axis,
)
from bayesbrief.report.figures.residuals import draw_scatter, residuals_figure
from bayesbrief.report.kinds.choice import ChoiceVoice
from bayesbrief.report.sentences import figures as alts
from bayesbrief.report.sentences.catalogue import say
from bayesbrief.report.words.choice import standing
from bayesbrief.report.words.numbers import chance, listed, rough
from bayesbrief.results.choice import ModelFit

MAJOR, MINOR, HEIGHT = 4.0, 2.8, 2.5
RIVALS = ((ORANGE, (0, (4, 2))), (GREY, (0, (1, 1.5))))
MOST_BARS = 8


def ranking_figure(voice: ChoiceVoice) -> Picture:
    """Bars of probability, or points behind the best with two standard errors either way."""
    names = voice.ranking.order[:MOST_BARS]
    rows, places = [voice.row_of(name) for name in names], np.arange(len(names))
    characters, left = label_room(list(map(voice.name, names)), 13)
    canvas = Canvas(MINOR, min(HEIGHT, 0.8 + 0.42 * len(names)), left)
    axes, colours = canvas.panel(), [BLUE if name in voice.leaders else PALE_BLUE for name in names]
    row_labels(axes, list(map(voice.name, names)), characters)
    if voice.ranking.basis == "probability":
        ends = np.array([100 * (row.probability or 0) for row in rows])
        axes.set_xlim(0, 135)
        axes.barh(places, ends, 0.55, color=colours)
        x_axis(axes, "Probability (%)", {tick: str(tick) for tick in (0, 50, 100)})
    else:
        behind, errors = np.array([(-(row.elpd_diff or 0), row.elpd_diff_se or 0) for row in rows]).T
        ends = behind + 2 * errors
        axes.set_xlim(padded(0, 1.2 * max(ends.max(), 4), *(behind - 2 * errors)))
        axes.axvline(0, color=INK, linewidth=0.6)
        axes.hlines(places, behind - 2 * errors, ends, color=colours, linewidth=2)
        axes.scatter(behind, places, 26, colours, edgecolors=BLUE, linewidths=0.6, zorder=3)
        x_axis(axes, "Points behind the best", most=4)
    for place, (name, end) in enumerate(zip(names, ends, strict=True)):
        write(axes, end, place, standing(voice, name) if end or place else "best", shift=(5, 0), va="center")
    found = "; ".join(f"{voice.quoted(name)} {standing(voice, name)}" for name in names)
    return canvas.picture(say(alts.RANKING, voice.ranking.basis, found=found))


def fit_figure(voice: ChoiceVoice) -> tuple[Picture, str]:
    """And which picture it is."""
    best = voice.ranking.fit_of(voice.ranking.order[0])
    if voice.ranking.column:
        return _curves_figure(voice, best), "curves"
    if any(term.parts or term.varies_by for term in best.terms if not term.parameter):
        return _predicted_figure(voice, best), "predicted"
    return histogram_figure(voice, voice.ranking.order[:3]), "histogram"


def errors_figure(voice: ChoiceVoice, model: str) -> Picture:
    residuals = voice.ranking.fit_of(model).residuals
    return residuals_figure(voice, residuals, voice.per_unit)


def histogram_figure(voice: ChoiceVoice, models: list[str]) -> Picture:
    canvas = Canvas(MAJOR, HEIGHT, left=0.4, top=0.38)
    axes, histograms = canvas.panel(), [voice.ranking.fit_of(name).histogram for name in models]
    edges, observed = np.array(histograms[0].edges) * voice.per_unit, 100 * np.array(histograms[0].observed)
    top = max(observed.max(), *(100 * max(each.simulated) for each in histograms))
    axes.set(xlim=edges[[0, -1]], ylim=(0, 1.05 * top))
    axes.bar(edges[:-1], observed, np.diff(edges), align="edge", color=PALE_BLUE, edgecolor="white", linewidth=0.6)
    middles = (edges[1:] + edges[:-1]) / 2
    _draw_lines(
        voice, axes, {name: (middles, 100 * np.array(h.simulated)) for name, h in zip(models, histograms, strict=True)}
    )
    answers = voice.ranking.answers
    if 0 < len(answers) <= 7:
        x_axis(
            axes,
            voice.outcome_name,
            {place: fit(voice.name(each), 56 // len(answers)) for place, each in enumerate(answers)},
        )
    else:
        x_axis(axes, voice.axis_label)
    y_axis(axes, "Share (%)")
    overlaps = (np.minimum(each.observed, each.simulated).sum() for each in histograms)
    found = [f"{chance(overlap)} for {voice.quoted(name)}" for name, overlap in zip(models, overlaps, strict=True)]
    return canvas.picture(say(alts.HISTOGRAM, found=listed(found)))


def _curves_figure(voice: ChoiceVoice, best: ModelFit) -> Picture:
    ranking, canvas = voice.ranking, Canvas(MAJOR, HEIGHT, left=0.5, top=0.38)
    assert ranking.data and ranking.column
    axes, scale = canvas.panel(), np.array([1, voice.per_unit, voice.per_unit, voice.per_unit])
    curves = {name: (np.array(ranking.fit_of(name).curve) * scale).T for name in ranking.order[:3]}
    x, expected, low, high = curves[best.name]
    seen = draw_scatter(axes, ranking.data, 1, voice.per_unit)
    if best.typical_miss is not None:
        axes.fill_between(x, low, high, color=PALE_BLUE, alpha=0.5, linewidth=0, zorder=0.5)
    _draw_lines(voice, axes, {name: (each[0], each[1]) for name, each in curves.items()})
    axes.set(xlim=padded(*x, *seen[0], share=0.03), ylim=padded(*seen[1], *expected))
    x_axis(axes, voice.name(ranking.column))
    y_axis(axes, voice.axis_label)
    ends = {"start": x[0], "end": x[-1], "first": expected[0], "last": expected[-1]}
    names = {"column": voice.name(ranking.column), "model": voice.quoted(best.name), "outcome": voice.axis_label}
    return canvas.picture(say(alts.CURVE, **names, **{key: rough(end, 3) for key, end in ends.items()}))


def _predicted_figure(voice: ChoiceVoice, best: ModelFit) -> Picture:
    canvas = Canvas(MAJOR, HEIGHT, left=0.5, top=0.22)
    axes = canvas.panel()
    limits = padded(*draw_scatter(axes, best.predicted, voice.per_unit, voice.per_unit).ravel())
    axes.plot(limits, limits, color=BLUE, linewidth=1.2)
    axes.set(xlim=limits, ylim=limits)
    x_axis(axes, f"Predicted by {voice.quoted(best.name)}")
    y_axis(axes, voice.axis_label)
    return canvas.picture(
        say(alts.PREDICTED, model=voice.quoted(best.name), covered=chance(best.coverage).capitalize())
    )


def _draw_lines(voice: ChoiceVoice, axes: Axes, lines: dict[str, tuple[np.ndarray, np.ndarray]]) -> None:
    """The best first, with a key above the plot."""
    for place, (name, (colour, dashes)) in enumerate(zip(lines, ((BLUE, "-"), *RIVALS), strict=False)):
        style: dict[str, Any] = {"color": colour, "linestyle": dashes, "linewidth": 1.2 if place else 1.7}
        axes.plot(*lines[name], zorder=4 - place, **style)
        start = place / 3
        axes.plot([start, start + 0.06], [1.19] * 2, transform=axes.transAxes, clip_on=False, **style)
        write(axes, start + 0.075, 1.19, fit(voice.name(name), 14), on="axes fraction", va="center", color=colour)
