"""Page one's sentences for every kind, design, verdict and action.

Each design is fitted once, to a few rows, and then given made-up evidence for each verdict.
`PYTHONPATH=tests python tests/report/wording_matrix.py` rewrites wording_matrix.txt.
"""

from datetime import date
from functools import cache
from math import exp
from pathlib import Path

import numpy as np
import pandas as pd
from support import DATA, counts, fit_record, two_groups, weighed

from bayesbrief.config.project import check_one
from bayesbrief.decision.experiment import Analysed
from bayesbrief.decision.judge import log_multiplicity_odds
from bayesbrief.report.kinds import voice_of
from bayesbrief.report.words import about_data, answers, experiment, sensitivity
from bayesbrief.report.words.tone import tone
from bayesbrief.report.words.wording import worded
from bayesbrief.results.finding import Finding
from bayesbrief.stages.compare import compare
from bayesbrief.stages.experiment import decide_experiment

SNAPSHOT = Path(__file__).with_suffix(".txt")
TODAY = date(2026, 1, 11)
ROW = np.arange(48)
WAVE = (np.sin(1.7 * ROW) + np.cos(ROW**2)).round(2)


def halves(values, **columns):
    return two_groups(*np.split(np.asarray(values), 2), **columns)


DESIGNS = {
    "groups": {"data": halves(5 + WAVE), "outcome_name": "height", "unit": "cm", "rows_are": "plants"},
    "rates": {"data": counts((8, 20), (14, 20)), "trials": "n", "outcome_name": "recovery", "rows_are": "patients"},
    "every_case": {"data": counts((20, 20), (14, 20)), "trials": "n"},
    "many": {"data": counts((10, 20), (14, 20), (8, 20)), "trials": "n"},
    "counts": {"data": halves(ROW * 7 % 5), "kind": "count"},
    "paired": {"data": DATA / "sleep.csv", "outcome": "extra", "subject": "ID"},
    "target": {"data": pd.DataFrame({"y": 5 + WAVE}), "target": 5},
    "slope": {"data": pd.DataFrame({"x": ROW % 6, "y": WAVE}), "predictor": "x", "labels": {"x": "dose (mg)"}},
    "slopes": {"data": halves(WAVE, x=ROW % 6), "group": "group", "predictor": "x"},
    "clusters": {"data": halves(5 + WAVE, school_id=ROW // 4), "cluster": "school_id", "rows_are": "pupils"},
    "ordinal": {"data": halves(ROW * 7 % 4 + 1), "kind": "ordinal", "outcome_name": "rating"},
    "positive": {"data": halves(np.exp(WAVE / 2)), "kind": "positive", "outcome_name": "lead"},
    "time": {"data": halves(3 + WAVE, died=ROW % 4 > 0), "status": "died", "outcome_name": "survival", "unit": "years"},
    "per": {"data": halves(ROW * 7 % 5, hours=1 + ROW % 2), "per": "hours", "outcome_name": "leaks"},
    "percentile": {"data": halves(5 + WAVE), "focus": "p50"},
}
# verdict: interval in tenths, Bayes factor
CASES = {
    "matters": ((2, 5), 5000),
    "different": ((0.5, 5), 20),
    "leaning": ((0.04, 5), 9.97),
    "unsettled": ((-1, 5), 1),
    "unsettled, no sign": ((-2, 3), 1 / 8),
    "unsettled, off zero": ((0.1, 3), 0.4),
    "negligible": ((-0.3, 0.6), 0.05),
    "negligible, real": ((0.2, 0.6), 500),
    "mixed": ((2, 5), 5000),
    "withheld": ((2, 5), 5000),
}
# The primary outcome's case and sign, and then the guardrail's.
DECISIONS = {
    "adopt": (("matters", 1), ("negligible", 1)),
    "trade_off": (("matters", 1), ("matters", -1)),
    "keep": (("matters", -1), ("negligible", 1)),
    "either": (("negligible", 1), ("negligible", 1)),
    "wait": (("unsettled", 1), ("negligible", 1)),
    "wait, for the guardrail": (("matters", 1), ("unsettled, no sign", 1)),
    "fix_data": (("matters", 1), ("withheld", 1)),
}


@cache
def base(design):
    return fit_record(**DESIGNS[design])


def with_evidence(fit, case, sign):
    """The real fit with made-up evidence, to which the judge must give the case's verdict."""
    (ends, factor), first = CASES[case], fit.contrasts[0]
    low, high = sorted(sign * end / 10 for end in ends)
    factor /= exp(log_multiplicity_odds(len(fit.contrasts)))
    main = weighed(low, high, factor)
    average = weighed(-high, -low, factor) if case == "mixed" else first.evidence.average and main
    evidence = first.evidence.changed(main=main, average=average, prior_free=None, medians=None, flat_prior=None)
    ratio = first.ratio and first.ratio.changed(log_posterior=main.posterior)
    problem = Finding(code="drifting_mix", effect="withhold", case="harmless", facts={"column": "day"})
    return fit.changed(
        contrasts=[each.changed(evidence=evidence, ratio=ratio, tail=None) for each in fit.contrasts],
        robustness=fit.robustness.changed(contrast=0, prior_widths=[], variants=[]),
        findings=[problem] if case == "withheld" else [each for each in fit.findings if each.code == "clustered"],
    )


def judged(design, case, sign, **settings):
    fit, analysis = base(design)
    rope = "10 points" if fit.layout.scale == "proportion" else "0.1"
    analysis = analysis.model_copy(update={"rope": rope, "focus": None} | settings)
    return compare("a", with_evidence(fit, case, sign), analysis, TODAY)


def page_one(results):
    """The label, and then whole sentences."""
    voice, comparison = voice_of(results), results.comparisons[results.featured]
    return [
        answers.label(voice, comparison),
        results.question,
        results.headline,
        *answers.further_findings(voice, comparison),
        *(f"{each.short}. {each.reason}".strip() for each in answers.three_answers(voice, comparison)),
        answers.what_follows(voice, comparison),
        " ".join(filter(None, [about_data.rows_sentence(voice), voice.read_as, *about_data.notes_for_readers(voice)])),
    ]


def decision_page(name, **settings):
    common = {"better": "higher", "rope": "10 points"}
    outcomes = {"sales": {"role": "primary", **common}, "uptime": {"role": "guardrail", **common}}
    project = check_one("a", {"data": "d.csv", "group": "group", "outcomes": outcomes, **settings})
    analysed = {}
    for (key, analysis), case in zip(project.analyses.items(), DECISIONS[name], strict=True):
        fit = with_evidence(base("rates")[0], *case)
        analysed[key] = Analysed(fit, analysis, worded(compare(key, fit, analysis, TODAY)))
    decision, results = decide_experiment("a", project.experiments["a"], analysed, {}, TODAY)
    told = experiment.told_of(decision, decision.leading, results)
    sentences = [decision.headline, experiment.how_sure(decision, told) or "", *experiment.what_follows(decision, told)]
    return decision, [decision.leading.label, *sentences]


def pages():
    for design in DESIGNS:
        for case in CASES:
            yield f"{design}: {case}", judged(design, case, 1)
        for case in ("matters", "different", "leaning", "negligible"):
            yield f"{design}: {case}, higher is better", judged(design, case, 1, better="higher")
        yield f"{design}: matters, and worse", judged(design, "matters", -1, better="higher")
    for case in ("leaning", "unsettled"):
        yield f"finished: {case}", judged("groups", case, 1, finished=True)
        yield f"finished: {case}, lower is better", judged("groups", case, 1, finished=True, better="lower")
    for design in ("groups", "target", "slope"):
        for case in ("negligible", "unsettled, no sign"):
            yield f"{design}, to be no worse: {case}", judged(design, case, 1, better="higher", goal="no_worse")


def snapshot():
    """Each sentence only where it first occurs."""
    entries = []
    for title, results in pages():
        results = worded(results)
        has_bar = title.startswith("groups") and results.verdict != "withheld"
        bar = [sensitivity.bar_sentence(voice_of(results), results.comparisons[0])] if has_bar else []
        entries.append((title, results, page_one(results) + bar))
    entries += [(f"decision: {name}", *decision_page(name)) for name in DECISIONS]
    entries.append(("decision: wait, finished", *decision_page("wait", finished="true")))
    seen, lines = {""}, []
    for title, results, (label, *sentences) in entries:
        lines += [f"{title} [{tone(results)}] {label}", *(f"    {each}" for each in sentences if each not in seen)]
        seen.update(sentences)
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    SNAPSHOT.write_text(snapshot())
