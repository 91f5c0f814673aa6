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
from bayesbrief.results.study import Data, Detection, Measure, Ranks, Rates, Study, Target

METHODS = {
    "bayesbrief": ("bayesbrief", "o", BLUE),
    "normal": ("Normal model", "s", GREY),
    "student_t": ("t model", "^", GREY),
    "jzs": ("JZS factor", "D", ORANGE),
    "welch": ("Welch", "x", INK),
}
OUTCOMES = {
    "continuous": "measurements",
    "binary": "yes or no",
    "count": "counts",
    "rate": "counts per exposure",
    "ordinal": "ordered answers",
    "positive": "skewed amounts",
    "survival": "times to an event",
    "ratio_of_totals": "ratios of totals",
    "percentile": "the 75th percentile",
    "summaries": "means and SDs",
}
DESIGNS = {
    "two_groups": "two groups",
    "several_groups": "three or four groups",
    "covariates": "groups with covariates",
    "pairs": "pairs",
    "groups_with_before": "groups with an earlier value",
    "target": "against a target",
    "slope": "a slope",
    "compared_slopes": "compared slopes",
    "segments": "groups in segments",
    "whole_clusters": "clusters, each in one group",
    "split_clusters": "split clusters with one effect",
    "varying_clusters": "split clusters whose effects vary",
    "any_clusters": "in clusters",
}
TARGETS: dict[Measure, str] = {
    "false_claims_by_outcome": "False claims, each outcome",
    "false_claims_by_design": "False claims, each design",
    "false_claims_in_clusters": "False claims, 6, 20 and 100 clusters",
    "false_claims_about_segments": "False claims about segments",
    "false_claims": "False claims, symmetric data",
    "false_claims_skewed": "False claims, identical skewed groups",
    "false_claims_over_looks": "False claims over 20 looks",
    "coverage_by_outcome": "Coverage, each outcome",
    "coverage_by_design": "Coverage, each design",
    "coverage_in_clusters": "Coverage, 20 and 100 clusters",
    "coverage_in_few_clusters": "Coverage, 6 clusters",
    "coverage": "Coverage, symmetric data",
    "coverage_of_average": "Coverage of the average, skewed data",
    "withheld": "Clean data withheld",
    "withheld_by_outcome": "Withheld, each outcome",
    "withheld_by_design": "Withheld, each design",
    "withheld_by_shape": "Withheld, each shape",
    "detection": "Detection against Welch’s test",
}


def worded_study(study: Study) -> Study:
    def named[Row: (Rates, Target, Detection)](row: Row) -> Row:
        return row.changed(data=_named(row.data))

    tables = ("outcomes", "designs", "clusters", "outcomes_in_clusters", "cells", "scenarios", "detection")
    return study.changed(
        **{table: list(map(named, getattr(study, table))) for table in tables},
        overall=named(study.overall),
        targets=[named(each).changed(what=TARGETS[each.measure]) for each in study.targets],
        alarms=[each.changed(most_often=_named(each.most_often)) for each in study.alarms],
    )


def render_study(study: Study, style: ReportStyle) -> tuple[Document, dict[str, Picture]]:
    nulls = [each for each in study.scenarios if not each.data.shift]
    with matplotlib.rc_context(STYLE):
        pictures = {
            "false_claims": _claims([each for each in nulls if each.data.ratio == 1]),
            "false_claims_unequal_spreads": _claims([each for each in nulls if each.data.ratio != 1]),
            "true_claims": _claims([each for each in study.scenarios if each.data.shift]),
            "ranks": _ranks(study.ranks),
        }
    return render_document("calibration.html", style, study=study, pictures=pictures, methods=METHODS), pictures


def _named(data: Data) -> Data:
    parts = [
        data.outcome and OUTCOMES[data.outcome],
        data.design and f"{data.clusters or ''} {DESIGNS[data.design]}".lstrip(),
        data.shape,
        data.sizes and "{} and {} rows".format(*data.sizes),
        data.ratio and data.ratio != 1 and f"spread × {data.ratio}",
        data.shift and f"shift of {data.shift} SD",
    ]
    name = ", ".join(str(part) for part in parts if part) or "every outcome and design"
    return data.changed(name=name[0].upper() + name[1:])


def _claims(scenarios: list[Rates]) -> Picture:
    canvas = Canvas(7, 0.89 + 0.18 * len(scenarios), left=2.5, top=0.44)
    axes, rows = canvas.panel(), np.arange(len(scenarios))
    rates = {method: [100 * each.claims_by_method[method].value for each in scenarios] for method in METHODS}
    top = max(1, *(max(values) for values in rates.values()))
    axes.set_xlim(-0.02 * top, 1.04 * top)
    row_labels(axes, [each.data.name for each in scenarios], 44)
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
    return canvas.picture(f"How often each method claims a difference: {found}.")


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
