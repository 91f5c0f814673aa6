"""Analyses whose results are pinned: every example, each kind in each design, and each alarm.

`python tests/pinned_cases.py` rewrites tests/pinned/. With a folder as its argument it writes the whole JSON and HTML
there instead, to compare two commits.
"""

import html
import json
import re
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from support import ROOT, analysed, counts, html_of, two_groups

from bayesbrief.config.project import check_project
from bayesbrief.config.yaml_text import read_yaml
from bayesbrief.report.pages import SCREEN_ONLY

PINNED = ROOT / "tests/pinned"
DESIGNS = {
    "groups": {"group": "group", "hypothesis": "higher", "better": "higher"},
    "three_groups": {"group": "arm", "better": "lower", "by": "side"},
    "adjusted": {"group": "group", "covariates": ["x", "side"], "order_by": "day"},
    "by_arm": {"group": "group", "before": "earlier", "rope": "20% of baseline"},
    "paired": {"before": "earlier", "better": "higher"},
    "averaged": {"group": "group", "subject": "who"},
    "target": {"target": 0.4, "rope": "5% of baseline", "better": "higher"},
    "slope": {"predictor": "x", "better": "lower"},
}


def examples():
    """Those that need neither NUTS nor another analysis; the workflow's tests run the rest."""
    for config in (ROOT / "config.yaml", *sorted(ROOT.glob("examples/*.yaml"))):
        for name, analysis in check_project(read_yaml(config)).analyses.items():
            if not analysis.prior.earlier and not any(model.is_hierarchical for model in analysis.models.values()):
                alone = {"role": None, "goal": "no_worse" if analysis.asks_no_worse else None}
                yield f"example_{name}", analysis.stated | alone | {"data": ROOT / analysis.data}


def kinds_by_designs():
    rng = np.random.default_rng(11)
    row, x = np.arange(90), rng.normal(size=90).round(2)
    shift = 0.8 * (row >= 45) + 0.6 * x
    outcomes = {
        "continuous": lambda level: rng.normal(level, 1).round(2),
        "binary": lambda level: rng.binomial(1, 1 / (1 + np.exp(0.5 - 2 * level))),
        "count": lambda level: rng.poisson(2 * np.exp(level / 2)),
    }
    columns = {"x": x, "arm": np.repeat(list("ABC"), 30), "side": rng.choice(["left", "right"], 90), "who": row // 3}
    columns["day"] = rng.permutation(row % 3)
    for kind, draw in outcomes.items():
        frame = two_groups(*np.split(draw(shift), 2), earlier=draw(0.6 * x), **columns)
        for design, keys in DESIGNS.items():
            yield f"{kind}_{design}", {"data": frame, "kind": kind, "independent_rows": True, **keys}


def alarms():
    rng = np.random.default_rng(12)
    row, noise, x = np.arange(80), rng.normal(size=80).round(2), rng.uniform(-2, 2, 80).round(2)
    unit, is_late = rng.normal(0, 3, 20), rng.random(80) < np.repeat([0.15, 0.85], 40)

    def groups(y, **columns):
        return two_groups(*np.split(np.asarray(y), 2), **columns)

    def line(y, x=x):
        return {"data": pd.DataFrame({"x": x, "y": y}), "predictor": "x"}

    rates = pd.DataFrame({"group": ["A", "B"] * 10, "y": rng.binomial(5000, rng.beta(20, 180, 20)), "n": 5000})
    lopsided = np.exp(1.2 * rng.normal(size=(2, 400)) * [[0.3], [1.3]]) * [[1.4], [1]]
    frames = {
        "repeated_identifier": groups(unit[row // 4] + noise, subject=row // 4),
        "unmarked_pairs": groups(unit[row % 20] + noise, id=row % 40),
        "duplicated_rows": pd.concat([groups(noise)] * 2),
        "missing_code": groups(np.where(row % 20, noise, -999)),
        "absurd_value": groups(np.where(row == 7, 1e4, noise)),
        "constant_group": groups(np.where(row < 40, 1, noise)),
        "many_dropped": groups(np.where(row % 3, noise, np.nan)),
        "mostly_zero": groups(np.where(row % 3, 0, np.exp(noise))),
        "tied_values": groups(np.where(row % 5 < 2, 0.123, noise)),
        "stray_group": groups(noise).assign(group=["A", "B"] * 38 + ["A"] + ["NA"] * 3),
        "mixed": two_groups(*lopsided),
        "no_typical_case": groups(np.repeat([10, 100, 10, 100], [26, 14, 14, 26]) + 2 * noise),
    }
    yield from ((name, {"data": frame}) for name, frame in frames.items())
    yield "drifting_mix", {"data": groups(5 * is_late + noise, shelf=is_late), "by": "shelf"}
    yield (
        "pooled_visits",
        {"data": groups(noise + 4 * (row % 2) * (row >= 40), who=row // 2, k=row % 2), "subject": "who"},
    )
    yield "overdispersed", {"data": rates, "trials": "n"}
    yield "allocation", {"data": counts((50, 500), (90, 700)), "trials": "n", "allocation": {"A": 1, "B": 1}}
    yield (
        "ignored",
        {"data": counts((50, 500), (90, 700)), "trials": "n", "allocation": {"A": 1, "B": 1}, "ignore": "allocation"},
    )
    yield "huge_effect", {"data": counts((1, 20), (19, 20)), "trials": "n"}
    yield (
        "negligible",
        {"data": counts((50_000, 500_000), (51_000, 500_000)), "trials": "n", "rope": "1 point", "better": "higher"},
    )
    yield "uneven_counts", {"data": groups(rng.binomial(10, 0.9, 80)), "kind": "count"}
    yield "prior_conflict", {"data": groups(noise), "prior": {"effect_centre": 3, "effect_width": 0.1}}
    yield "old_data", {"data": groups(noise, date="2020-01-31"), "max_age_days": 7}
    yield "hidden_values", {"data": frames["absurd_value"], "report": {"show_values": False}}
    yield "curved_link", line(x**2 + noise / 5)
    yield "bent_line", line(np.exp(x) + noise / 5)
    yield "far_off_values", line(x + noise, np.where(row % 30, x, 90))


CASES = dict([*examples(), *kinds_by_designs(), *((f"alarm_{name}", keys) for name, keys in alarms())])


def run(name):
    """The results and the page, with the dates that change from day to day taken out."""
    result = analysed(**CASES[name])
    page = SCREEN_ONLY.sub("", html_of(result))
    return result.results, re.sub(r"\d+ [A-Z][a-z]+ 20\d\d|\d+ days old", "DATE", page[page.index("<main>") :])


def digest(name):
    """The main numbers, and page one as text."""
    results, page = run(name)

    def rounded(*values):
        return " ".join("null" if value is None else f"{value:.3g}" for value in values)

    lines = [f"{results['kind']} {results['design']}", *(each["code"] for each in results["alarms"] + results["notes"])]
    for each in results["comparisons"]:
        numbers = rounded(each["estimate"], *each["hdi"], each["log_bf10"])
        lines.append(f"{each['group']}: {each['verdict']} {each['estimand']} {numbers}")
    for each in results["models"]:
        probability = "null" if each["probability"] is None else f"{each['probability']:.2f}"
        lines.append(f"{each['name']}: {probability}, LOO {each['elpd_loo']:.1f}")
    page_one = re.sub(r"<svg.*?</svg>", "", page.partition("<section")[0], flags=re.S)
    blocks = (
        html.unescape(re.sub(r"<[^>]+>", "", block)) for block in re.split(r"</(?:p|h\d|figcaption|header)>", page_one)
    )
    return "\n".join([*lines, "", *filter(None, (" ".join(block.split()) for block in blocks))]) + "\n"


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else PINNED
    folder.mkdir(exist_ok=True)
    for name in filter(re.compile(sys.argv[2] if sys.argv[2:] else "").search, CASES):
        if folder == PINNED:
            (folder / f"{name}.txt").write_text(digest(name))
        else:
            results, page = run(name)
            (folder / f"{name}.json").write_text(json.dumps(results, indent=1))
            (folder / f"{name}.html").write_text(page)
