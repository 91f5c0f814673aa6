"""The report of the calibration study."""

from typing import Any

import matplotlib
import numpy as np
from matplotlib.transforms import offset_copy

from bayesbrief.config.project import ReportStyle
from bayesbrief.report.figures.canvas import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    PALE,
    PALE_BLUE,
    STYLE,
    Canvas,
    Picture,
    row_labels,
    write,
    x_axis,
)
from bayesbrief.report.pages import Document, render_document
from bayesbrief.report.sentences.catalogue import say
from bayesbrief.report.sentences.later_pages import CALIBRATION_TARGETS
from bayesbrief.results.study import Ranks, ScenarioRates, Study

METHODS = {
    "bayesbrief": ("bayesbrief", "o", BLUE),
    "normal": ("Normal model", "s", GREY),
    "student_t": ("t model", "^", GREY),
    "jzs": ("JZS factor", "D", ORANGE),
    "welch": ("Welch", "x", INK),
}


def worded_study(study: Study) -> Study:
    targets = [each.changed(what=say(CALIBRATION_TARGETS, each.measure, shape=each.shape)) for each in study.targets]
    return study.changed(targets=targets)


def render_study(study: Study, style: ReportStyle) -> tuple[Document, dict[str, Picture]]:
    shifts = dict.fromkeys(each.shift for each in study.scenarios)
    with matplotlib.rc_context(STYLE):
        claims = {shift: _claims([each for each in study.scenarios if each.shift == shift]) for shift in shifts}
        ranks = _ranks(study.ranks)
    document = render_document(
        "calibration.html", style, study=study, claims=claims, ranks=ranks, methods=METHODS, describe=_describe
    )
    return document, {f"claims_at_{shift:g}": picture for shift, picture in claims.items()} | {"ranks": ranks}


def _describe(scenario: ScenarioRates) -> str:
    return f"{scenario.shape}, {scenario.sizes[0]} and {scenario.sizes[1]} rows, spread × {scenario.ratio}"


def _claims(scenarios: list[ScenarioRates]) -> Picture:
    canvas = Canvas(7, 0.89 + 0.18 * len(scenarios), left=2.3, top=0.44)
    axes, rows = canvas.panel(), np.arange(len(scenarios))
    rates = {method: [100 * each.claims[method].value for each in scenarios] for method in METHODS}
    top = max(1, *(max(values) for values in rates.values()))
    axes.set_xlim(-0.02 * top, 1.04 * top)
    row_labels(axes, list(map(_describe, scenarios)), 40)
    axes.hlines(rows, *axes.get_xlim(), color=PALE, linewidth=0.4)
    for place, (method, (label, marker, colour)) in enumerate(METHODS.items()):
        is_ours = method == "bayesbrief"
        style: dict[str, Any] = {
            "color": colour,
            "markerfacecolor": colour if is_ours else "none",
            "markersize": 4.5,
            "zorder": 2 + is_ours,
        }
        axes.plot(rates[method], rows, marker, mew=0.7, **style)
        key = offset_copy(axes.transAxes, canvas.figure, 4 + 74 * (place % 3), 22 - 12 * (place // 3), "points")
        axes.plot(0, 1, marker, transform=key, clip_on=False, mew=0.7, **style)
        write(axes, 0, 1, label, on=key, shift=(6, 0), va="center")
    x_axis(axes, "Runs that claim a difference (%)")
    found = "; ".join(f"{METHODS[method][0]} {min(each):.0f} to {max(each):.0f}%" for method, each in rates.items())
    return canvas.picture(f"How often each method claims a difference, at a shift of {scenarios[0].shift}: {found}.")


def _ranks(ranks: list[Ranks]) -> Picture:
    canvas = Canvas(7, 1.3, bottom=0.3)
    for place, each in enumerate(ranks):
        axes, expected = canvas.panel(place / len(ranks), (place + 0.9) / len(ranks)), np.mean(each.counts)
        axes.set(xlim=(0, 10), ylim=(0, max(1.3 * expected, *each.counts)))
        axes.stairs(each.counts, fill=True, color=PALE_BLUE)
        axes.axhline(expected, color=INK, linewidth=0.6)
        write(axes, 5, 0, f"{each.quantity}, p = {each.p_uniform:.2f}", shift=(0, -6), ha="center", va="top", size=7)
    worst = min(ranks, key=lambda each: each.p_uniform)
    return canvas.picture(f"The true values’ ranks are least flat for {worst.quantity}, at p = {worst.p_uniform:.2f}.")
