"""How the models compare, and how the Bayes factor moves with the prior and over time."""

from collections.abc import Sequence
from itertools import pairwise
from math import log
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import offset_copy

from bayesbrief.report.figures.canvas import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    PALE,
    PALE_BLUE,
    SAND,
    Canvas,
    Picture,
    label_room,
    padded,
    row_labels,
    write,
    x_axis,
    y_axis,
)
from bayesbrief.report.figures.narrow import NARROW
from bayesbrief.report.sentences import figures as alts
from bayesbrief.report.sentences.catalogue import say
from bayesbrief.report.words.explanations import model_in_words, sound_models
from bayesbrief.report.words.numbers import chance, factor, odds, rough, strength
from bayesbrief.report.words.voice import Voice
from bayesbrief.results.base import Interval
from bayesbrief.results.changes import TrendPoint
from bayesbrief.results.comparison import Comparison
from bayesbrief.results.sensitivity import JudgedLook, JudgedWidth

WIDE, HALF = 7.0, 3.45
LOG_EDGE = log(1000)


class Moment(NamedTuple):
    """An earlier look or report that has an estimate."""

    n: int
    until: str | None
    estimate: float
    hdi: Interval
    log_bf10: float | None


def moments(points: Sequence[JudgedLook | TrendPoint]) -> list[Moment]:
    return [
        Moment(each.n, each.until, each.estimate, each.hdi, each.log_bf10)
        for each in points
        if each.estimate is not None and each.hdi
    ]


def models_figure(voice: Voice) -> Picture:
    models = sorted(sound_models(voice), key=lambda model: -(model.probability or 0))
    probabilities = [model.probability or 0 for model in models]
    labels = [model_in_words(voice, model) for model in models]
    characters, left = label_room(labels, 50)
    canvas = Canvas(WIDE, 0.95 + 0.27 * len(models), min(left, 2.8), top=0.42)
    bars, criteria, rows = canvas.panel(0, 0.3), canvas.panel(0.36, 1), np.arange(len(models))

    bars.set_xlim(0, 1.7)
    row_labels(bars, labels, characters)
    colours = [BLUE if model.means == "separate" else GREY for model in models]
    bars.hlines(rows, 0, np.maximum(probabilities, 0.008), color=colours, linewidth=9)
    for row, probability in enumerate(probabilities):
        write(bars, probability, row, chance(probability), shift=(4, 0), va="center")
    write(bars, 0, 1, "Probability", on="axes fraction", shift=(0, 17), weight=600, size=8)

    waic, dic, loo, error = np.array(
        [[each.elpd_waic, each.dic, each.elpd_diff, each.elpd_diff_se] for each in models]
    ).T
    scores = {
        "LOO": (loo, "o", BLUE),
        "WAIC": (waic - waic.max(), "s", ORANGE),
        "DIC": ((dic.min() - dic) / 2, "^", GREY),
    }
    criteria.set(
        xlim=padded(*(loo - error), *(loo + error), *np.concatenate([s[0] for s in scores.values()])),
        ylim=bars.get_ylim(),
    )
    criteria.axvline(0, color=PALE, linewidth=0.8, zorder=0)
    criteria.hlines(rows - 0.24, loo - error, loo + error, color=BLUE, linewidth=0.9)
    for place, (name, (score, marker, colour)) in enumerate(scores.items()):
        style: dict[str, Any] = {
            "marker": marker,
            "color": colour,
            "markersize": 3.8,
            "linestyle": "",
            "clip_on": False,
        }
        criteria.plot(score, rows + 0.24 * (place - 1), **style)
        key = offset_copy(criteria.transAxes, canvas.figure, 2 + 42 * place, 8, "points")
        criteria.plot(0, 1, transform=key, **style)
        write(criteria, 0, 1, name, on=key, shift=(6, 0), va="center")
    write(criteria, 0, 1, "How well it predicts new cases", on="axes fraction", shift=(0, 17), weight=600, size=8)
    x_axis(criteria, "Log score behind the best model (0 is best)")
    found = "; ".join(f"{label}: {chance(each)}" for label, each in zip(labels, probabilities, strict=True))
    return canvas.picture(say(alts.MODELS, best=labels[0], found=found, predicts=labels[loo.argmax()]))


def scale_figure(voice: Voice, log_bf10: float) -> Picture:
    side = f"a {voice.difference}" if log_bf10 > 0 else f"no {voice.difference}"
    alt = say(alts.SCALE, side=side, odds=odds(log_bf10), strength=strength(log_bf10))
    return _scale(voice, log_bf10, WIDE).picture(alt, _scale(voice, log_bf10, NARROW))


def _scale(voice: Voice, log_bf10: float, width: float) -> Canvas:
    """A narrow one has no room to name each band, so its pointer names the one that matters."""
    is_wide = width > NARROW
    canvas = Canvas(width, 1.05 if is_wide else 0.95, left=0.3 if is_wide else 0.2, top=0.3, bottom=0.42)
    axes, bounds = canvas.panel(0, 0.97), np.log([1, 3, 10, 30, 100, 1000])
    axes.set(xlim=(-LOG_EDGE, LOG_EDGE), ylim=(0, 1))
    for side, colour in ((-1, GREY), (1, BLUE)):
        for step, (near, far) in enumerate(pairwise(side * bounds)):
            axes.axvspan(near, far, facecolor=colour, alpha=0.07 + 0.09 * step, linewidth=0)
            if is_wide:
                word = strength((near + far) / 2).replace(" ", "\n")
                write(axes, (near + far) / 2, 0.5, word, ha="center", va="center", size=6.5)
        towards = f"Favours a {voice.difference} →" if side > 0 else "← Favours none"
        write(axes, side * LOG_EDGE / 2, 0, towards, shift=(0, -17), ha="center", va="top", color=colour, weight=600)
    marked = bounds if is_wide else np.log([1, 10, 100, 1000])
    x_axis(axes, ticks={side * bound: rough(np.exp(bound)) for side in (-1, 1) for bound in marked})
    position = float(np.clip(log_bf10, -LOG_EDGE, LOG_EDGE))
    axes.plot(position, 1, marker=11, color=INK, markersize=7, clip_on=False)
    pointer = f"These data: {odds(log_bf10)}" if is_wide else f"{odds(log_bf10).capitalize()}: {strength(log_bf10)}"
    side_of_text = "right" if position > 3 else "left" if position < -3 else "center"
    write(axes, position, 1, pointer, shift=(0, 10), ha=side_of_text, weight=600, size=8)
    return canvas


def prior_width_figure(voice: Voice, widths: Sequence[JudgedWidth]) -> Picture:
    canvas = Canvas(HALF, 1.95, left=0.5, top=0.24)
    labels = ["as used" if each.factor == 1 else f"× {each.factor:g}" for each in widths]
    _draw_factors(voice, canvas.panel(), widths, labels, "Width of the prior on the difference")
    found = ", ".join(f"{label}: {factor(each.log_bf10)}" for label, each in zip(labels, widths, strict=True))
    is_enough = [(each.log_bf10 or 0) >= log(voice.settings.odds_needed) for each in widths]
    case = "all" if all(is_enough) else "some" if any(is_enough) else "none"
    return canvas.picture(say(alts.PRIOR_WIDTHS, case, difference=voice.difference, found=found))


def over_time_figures(voice: Voice, looks: Sequence[Moment], comparison: Comparison) -> tuple[Picture, Picture]:
    """The interval and the Bayes factor at each look."""
    by_date = all(look.until for look in looks) and len({look.until for look in looks}) == len(looks)
    labels = [look.until if by_date and look.until else f"{look.n:,}" for look in looks]
    step = -(-sum(len(label) + 2 for label in labels) // 44)
    labels = [label if (len(labels) - 1 - place) % step == 0 else "" for place, label in enumerate(labels)]
    name = "Data up to" if by_date else f"{voice.records.capitalize()} so far"

    ends, rope = (
        np.array([look.hdi for look in looks]) * voice.per_unit,
        np.array(comparison.rope) * voice.per_unit,
    )
    limits = padded(ends.min(), ends.max(), *rope)
    sizes, factors = (
        Canvas(HALF, 1.9, left=left, top=0.24) for left in (0.2 + 0.062 * max(len(rough(end)) for end in limits), 0.5)
    )
    axes, places = sizes.panel(0, 0.94), np.arange(len(looks))
    axes.set(xlim=(-0.5, len(looks) - 0.5), ylim=limits)
    axes.axhspan(*rope, color=SAND, linewidth=0, zorder=0)
    axes.axhline(0, color=INK, linewidth=0.6)
    axes.vlines(places, *ends.T, color=PALE_BLUE, linewidth=4)
    axes.plot(places, [look.estimate * voice.per_unit for look in looks], "o", color=BLUE, markersize=3.5)
    x_axis(axes, name, dict(enumerate(labels)))
    y_axis(axes, "Estimate and likely range")
    _draw_factors(voice, factors.panel(0, 0.94), looks, labels, name)
    ranges, evidence = [voice.interval(look.hdi) for look in looks], [factor(look.log_bf10) for look in looks]
    return (
        sizes.picture(say(alts.SIZE_OVER_TIME, first=ranges[0], last=ranges[-1], found="; ".join(ranges))),
        factors.picture(say(alts.EVIDENCE_OVER_TIME, first=evidence[0], last=evidence[-1], found="; ".join(evidence))),
    )


def _draw_factors(
    voice: Voice, axes: Axes, entries: Sequence[JudgedWidth | Moment], labels: Sequence[str], name: str
) -> None:
    values = np.array([entry.log_bf10 or 0 for entry in entries])
    needed = log(voice.settings.odds_needed)
    limits = padded(*values.clip(-LOG_EDGE, LOG_EDGE), -1.2, needed + 0.6, share=0.1)
    axes.set(xlim=(-0.5, len(entries) - 0.5), ylim=limits)
    ticks = {power * log(10): rough(10.0**power) for power in range(-3, 4) if limits[0] <= power * log(10) <= limits[1]}
    y_axis(
        axes,
        "Bayes factor",
        {at: f"{text}+" if at > 6 and values.max() > LOG_EDGE else text for at, text in ticks.items()},
    )
    axes.axhline(needed, color=ORANGE, linewidth=0.8, linestyle=(0, (3, 2)))
    write(axes, 0, needed, "Needed to call it", on=axes.get_yaxis_transform(), shift=(2, 3), color=ORANGE)
    axes.plot(values.clip(-LOG_EDGE, LOG_EDGE), "o-", color=BLUE, linewidth=1.3, markersize=3.5)
    x_axis(axes, name, dict(enumerate(labels)))
