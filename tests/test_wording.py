"""Page one's sentences, over every design, verdict, sign, unit and kind of label."""

import copy
import re
from itertools import product
from math import log

import pandas as pd
import pytest
from support import DATA, analysed, counts

from bayesbrief.report.words import about_data, answers, explanations, numbers
from bayesbrief.report.words.headline import with_headlines
from bayesbrief.report.words.voice import Voice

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
    "unsettled, no sign": ((-2, 3), 1 / 7),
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
    return analysed(**DESIGNS[request.param]).results


def variant(base, case, sign, unit, better, label):
    results, (ends, factor) = copy.copy(base), CASES[case]
    hdi = sorted(sign * end / 10 for end in ends)
    comparison = base["comparisons"][0] | {
        "verdict": case.partition(",")[0],
        "withheld_because": "Rows repeat.",
        "group": label,
        "hdi": hdi,
        "estimate": sum(hdi) / 2,
        "rope": [-0.1, 0.1],
        "rope_is_conventional": False,
        "log_bf10": log(factor),
        "log_bf10_unadjusted": log(factor),
    }
    if comparison["average"] or case == "mixed":
        average = [-end for end in hdi[::-1]] if case == "mixed" else hdi
        comparison["average"] = {"hdi": average, "estimate": sum(average) / 2, "log_bf10": log(factor)}
    results["settings"] = base["settings"] | {"unit": unit, "better": better}
    results["comparisons"] = [comparison] * len(base["comparisons"])
    return with_headlines(results)


def test_every_sentence_is_well_formed(base):
    for case, sign, unit, better, label in product(
        CASES, (1, -1), (None, "inches", "$", "%"), (None, "higher", "lower"), ("plants", "B", "7")
    ):
        results = variant(base, case, sign, unit, better, label)
        voice, comparison, verdict = Voice(results), results["comparisons"][0], results["verdict"]
        follows = answers.what_follows(voice, comparison)
        reasons = [answer.reason for answer in answers.three_answers(voice, comparison)]
        about = [about_data.rows_sentence(voice), about_data.dates_sentence(voice), about_data.reading_sentence(voice)]
        for text in filter(
            None,
            [
                results["question"],
                results["headline"],
                follows,
                *reasons,
                *about,
                *answers.further_findings(voice, comparison),
            ],
        ):
            assert not FORBIDDEN.search(text), text
            assert re.match(r"[A-Z0-9“]", text) and text[-1] in ".?" and text.count("“") == text.count("”"), text
        assert len(re.findall(r"\.(?: |$)", results["headline"])) <= 2

        way, other_way = ("higher", "lower")[::sign]
        if verdict in ("matters", "different", "leaning"):
            assert way in results["headline"] and other_way not in results["headline"]
        if verdict in ("matters", "different"):
            assert follows is None if not better else ("better" if better == way else "worse") in follows
        if verdict == "unsettled":
            assert not re.search(r"is no (difference|link)", results["headline"]) and "Collect more" in follows
        if not better:
            assert not re.search(r"better|worse|choose|keep", f"{results['headline']} {follows}", re.I)
        if verdict == "leaning":
            assert "9.9 to 1" in reasons[2]
        if case == "unsettled, no sign":
            assert "no sign" in results["headline"] and re.search(
                "(the same|unlinked)” over .* about 7 to 1", reasons[2]
            )
        assert explanations.tipping_points(voice, comparison).startswith("The verdict is")


def test_the_tone():
    keys = {
        "outcome": "height",
        "group": "fertilisation",
        "baseline": "self",
        "outcome_name": "height",
        "unit": "inches",
    }
    results = analysed(DATA / "darwin_maize.csv", **keys).results
    assert results["headline"].startswith(
        "On height, “crossed” typically came out about 2.5 inches higher than “self” (18.0 inches)"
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
