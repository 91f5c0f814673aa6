"""Page one's sentences, over every design, verdict, sign, unit and kind of label."""

import re
from datetime import date
from itertools import product
from math import exp

import pandas as pd
import pytest
from support import DATA, analysed, counts, fit_record, weighed

from bayesbrief.decision.judge import log_multiplicity_odds
from bayesbrief.report.words import about_data, answers, explanations, numbers
from bayesbrief.report.words.voice import Voice
from bayesbrief.report.words.wording import worded
from bayesbrief.results.finding import Finding
from bayesbrief.stages.compare import compare

DESIGNS = {
    "groups": {"data": DATA / "morning_evening.csv", "outcome": "value"},
    "average": {"data": DATA / "morning_evening.csv", "outcome": "value", "focus": "average"},
    "rates": {"data": counts((20, 20), (14, 20)), "trials": "n"},
    "many": {"data": counts((10, 20), (14, 20), (3, 20)), "trials": "n"},
    "counts": {"data": pd.DataFrame({"group": ["A", "B"] * 4, "y": [0, 3, 1, 5, 2, 2, 1, 7]}), "kind": "count"},
    "paired": {"data": DATA / "sleep.csv", "outcome": "extra", "subject": "ID"},
    "one_sample": {"data": DATA / "federer.csv", "outcome": "Time_to_Serve", "target": 1},
    "regression": {"data": DATA / "mtcars.csv", "outcome": "mpg", "predictor": "wt"},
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
FORBIDDEN = re.compile(
    r"significan|(?<![\d.])100%|[\u0370-\u03ff]|HDI|ROPE|Bayes|\bNone\b(?! that)|\bnan\b"
    r"|(?<![\d.,])1 (?:inches|rows)|  | [,.]|\.\.|,,|\b([a-z]+) \1\b"
)


@pytest.fixture(scope="module", params=DESIGNS)
def base(request):
    return fit_record(**DESIGNS[request.param])


def variant(base, case, sign):
    """The real fit with made-up evidence, to which the judge must give the case's verdict."""
    (fit, analysis), (ends, factor) = base, CASES[case]
    low, high = sorted(sign * end / 10 for end in ends)
    factor /= exp(log_multiplicity_odds(len(fit.contrasts)))
    main, evidence = weighed(low, high, factor), fit.contrasts[0].evidence
    average = weighed(-high, -low, factor) if case == "mixed" else evidence.average and main
    evidence = evidence.changed(main=main, average=average, prior_free=None, medians=None)
    contrasts = [contrast.changed(evidence=evidence) for contrast in fit.contrasts]
    problem = Finding(code="drifting_mix", effect="withhold", case="harmless", facts={"column": "day"})
    robustness = fit.robustness.changed(contrast=0)
    fit = fit.changed(contrasts=contrasts, robustness=robustness, findings=[problem] if case == "withheld" else [])
    rope = "10 points" if fit.layout.scale == "proportion" else "0.1"
    return fit, analysis.model_copy(update={"rope": rope, "focus": None})


def variants(base):
    for case, sign, better in product(CASES, (1, -1), (None, "higher", "lower")):
        fit, analysis = variant(base, case, sign)
        results = compare("a", fit, analysis.model_copy(update={"better": better}), date(2026, 1, 11))
        assert results.verdict == case.partition(",")[0]
        for unit, label in product((None, "inches", "$", "%"), ("plants", "B", "7")):
            settings = results.settings.model_copy(update={"unit": unit})
            comparisons = [each.changed(group=label) for each in results.comparisons]
            yield case, sign, better, worded(results.changed(settings=settings, comparisons=comparisons))


def test_every_sentence_is_well_formed(base):
    for case, sign, better, results in variants(base):
        voice, comparison, verdict = Voice(results), results.comparisons[0], results.verdict
        follows = answers.what_follows(voice, comparison)
        reasons = [answer.reason for answer in answers.three_answers(voice, comparison)]
        about = [about_data.rows_sentence(voice), about_data.dates_sentence(voice), about_data.reading_sentence(voice)]
        for text in filter(
            None,
            [
                results.question,
                results.headline,
                follows,
                *reasons,
                *about,
                *answers.further_findings(voice, comparison),
            ],
        ):
            assert not FORBIDDEN.search(text), text
            assert re.match(r"[A-Z0-9“]", text) and text[-1] in ".?" and text.count("“") == text.count("”"), text
        assert len(re.findall(r"\.(?: |$)", results.headline)) <= 2

        way, other_way = ("higher", "lower")[::sign]
        if verdict in ("matters", "different", "leaning") or case == "unsettled, off zero":
            assert way in results.headline and other_way not in results.headline
        if verdict in ("matters", "different"):
            assert follows is None if not better else ("better" if better == way else "worse") in follows
        if verdict == "unsettled":
            assert not re.search(r"is no (difference|link)", results.headline) and "Collect more" in follows
        if not better:
            assert not re.search(r"better|worse|choose|keep", f"{results.headline} {follows}", re.I)
        if verdict == "leaning":
            assert "9.9 to 1" in reasons[2]
        if case == "unsettled, no sign":
            assert "no sign" in results.headline and re.search("(the same|unlinked)” over .* about 8 to 1", reasons[2])
        assert explanations.tipping_points(voice, comparison).startswith("The verdict is")


def test_the_tone():
    keys = {
        "outcome": "height",
        "group": "fertilisation",
        "baseline": "self",
        "outcome_name": "height",
        "unit": "inches",
    }
    results = analysed(DATA / "darwin_maize.csv", **keys).typed
    assert results.headline.startswith(
        "Height was typically about 2.5 inches higher for “crossed” than for “self”, at 21.5 inches against 18.0"
    )


@pytest.mark.parametrize(
    ("interval", "text"),
    [
        ((1.512, 5.438), ["1.5", "5.4"]),
        ((15120, 54380), ["15,000", "54,000"]),
        ((0.0431, 1.7), ["0.04", "1.7"]),
        ((-1.2e-7, 3.31e-7), ["−0.00000012", "0.00000033"]),
        ((1e9 + 0.12, 1e9 + 0.53), ["1,000,000,000.12", "1,000,000,000.53"]),
    ],
)
def test_digits_match_the_uncertainty(interval, text):
    assert [numbers.fixed(end, numbers.decimals_for(interval)) for end in interval] == text
