"""What page one must hold to, over every design, verdict, sign, unit and kind of label."""

import re
from itertools import product

import pytest
from support import analysed, counts, two_groups, weighed
from wording_matrix import (
    CASES,
    DECISIONS,
    DESIGNS,
    SNAPSHOT,
    TODAY,
    base,
    decision_page,
    judged,
    page_one,
    snapshot,
    with_evidence,
)

from bayesbrief.report.kinds import voice_of
from bayesbrief.report.words import about_data, answers, sensitivity
from bayesbrief.report.words.levels import both_levels, quotes_raw, raw_levels
from bayesbrief.report.words.tone import tone
from bayesbrief.report.words.wording import worded
from bayesbrief.results.fit import Variant
from bayesbrief.results.sensitivity import SegmentEstimate
from bayesbrief.stages.compare import compare

FORBIDDEN = re.compile(
    r"significan|[\u0370-\u03ff]|HDI|ROPE|Bayes|hazard|\brows?\b|read as|`|\bNone\b(?! that)|\bnan\b"
    r"|(?<![\d.,])1 inches|  | [,.]|\.\.|,,|\b([a-z]+) \1\b"
)
HOW_SURE = re.compile(r"\b(?:odds|chance) (?:is|that|of)\b")
WORDS_FOR = {1: "higher|longer|rise|(?<!or )above|times as high", -1: "lower|shorter|fall|below"}
GROUPS = [name for name in DESIGNS if name not in ("slope", "slopes", "positive", "target")]


def number(text):
    return float(re.sub(r"[^\d.-]", "", text.replace("−", "-")).rstrip("."))


def test_the_sentences_are_as_in_the_snapshot():
    assert snapshot() == SNAPSHOT.read_text()


@pytest.mark.parametrize("design", DESIGNS)
def test_every_page_has_a_direction_one_statement_of_how_sure_and_a_next_step(design):
    for case, sign, better in product(CASES, (1, -1), (None, "higher")):
        results = worded(judged(design, case, sign, better=better))
        verdict, (label, *sentences) = results.verdict, page_one(results)
        follows = answers.what_follows(voice_of(results), results.comparisons[0])
        assert verdict == case.partition(",")[0] and follows and not FORBIDDEN.search(label), label
        for text in sentences:
            assert not FORBIDDEN.search(text), text
            assert re.match(r"[A-Z0-9“]", text) and text[-1] in ".?" and text.count("“") == text.count("”"), text
        assert sum(bool(HOW_SURE.search(text)) for text in sentences) == (verdict != "withheld")
        if verdict in ("matters", "different"):
            news = {1: "good", -1: "bad"} if better else {1: "higher", -1: "lower"}
            assert tone(results) == news[sign]
            if design != "slopes":
                assert re.search(WORDS_FOR[sign], results.headline) and not re.search(
                    WORDS_FOR[-sign], results.headline
                )
                assert re.search(({1: "better|Good", -1: "worse|Bad"} if better else WORDS_FOR)[sign], label), label
        if verdict in ("leaning", "unsettled"):
            assert tone(results) == "open" and "Collect more" in follows
        if not better:
            assert not re.search(r"better|worse|choose|keep", f"{label} {results.headline} {follows}", re.I)


@pytest.mark.parametrize("design", ["groups", "rates", "slope", "per"])
def test_units_and_labels_leave_the_sentences_well_formed(design):
    for case, unit, label in product(("matters", "unsettled"), ("inches", "$", "%"), ("plants", "7")):
        results = judged(design, case, -1)
        settings = results.settings.model_copy(update={"unit": unit})
        comparisons = [each.changed(group=label) for each in results.comparisons]
        for text in page_one(worded(results.changed(settings=settings, comparisons=comparisons))):
            assert not FORBIDDEN.search(text), text


@pytest.mark.parametrize("design", GROUPS)
def test_the_levels_quoted_differ_by_the_gap_quoted(design):
    for case, sign in product(("matters", "different", "leaning"), (1, -1)):
        headline = worded(judged(design, case, sign)).headline
        gap, own, other = re.search(r"about (\S+) .*: (?:an estimated )?(\S+).* against (\S+)", headline).groups()
        assert number(own) - number(other) == pytest.approx(sign * number(gap)), headline


def test_the_plot_draws_the_levels_that_the_headline_quotes(rng):
    result = analysed(two_groups(rng.normal(100, 2, 12), rng.normal(104, 2, 12)))
    levels = re.search(r"([\d.]+) against ([\d.]+)\. ", result.headline).groups()
    assert all(f">{level}<" in result.brief.figures["data"].svg for level in levels)


@pytest.mark.parametrize("groups", [((0, 40), (12, 40)), ((40, 40), (25, 40)), ((1, 5000), (900, 5000))])
def test_a_rate_at_the_end_of_its_scale_is_quoted_within_it(groups):
    results = analysed(counts(*groups), trials="n").typed
    assert all(0 < level < 1 for level in both_levels(voice_of(results), results.comparisons[0]))


def test_an_open_comparison_of_rates_quotes_them_as_counted_and_says_why_the_estimate_differs():
    results = analysed(counts((10, 20), (14, 20)), trials="n", rows_are="students").typed
    voice, comparison = voice_of(results), results.comparisons[0]
    assert "70% for “B” and 50% for “A”, but with 40 students that could be chance" in results.headline
    assert quotes_raw(voice, comparison) and raw_levels(voice) == [0.5, 0.7]
    assert "raw gap is 20 percentage points; the estimate of 14" in " ".join(
        answers.further_findings(voice, comparison)
    )


def test_groups_that_differ_only_as_a_whole_are_told_from_groups_that_differ_from_the_baseline():
    def existence(*groups):
        results = analysed(counts(*groups), trials="n", better="higher").typed
        return results.comparisons[results.featured].answers.existence

    assert existence((100, 1000), (80, 1000), (128, 1000)) == "among_groups"
    assert existence((100, 1000), (40, 1000), (110, 1000)) != "among_groups"


@pytest.mark.parametrize("name", DECISIONS)
def test_every_decision_says_how_sure_it_is_and_has_a_next_step(name):
    decision, (label, headline, how_sure, *follows) = decision_page(name)
    assert decision.decision.action == name.partition(",")[0] and follows
    text = " ".join(filter(None, [label, headline, how_sure, *follows]))
    assert not FORBIDDEN.search(text) and len(HOW_SURE.findall(text)) == (name != "fix_data")


def test_no_bet_is_named_on_a_toss_up():
    results = analysed(counts((100, 1000), (101, 1000)), trials="n", better="higher").typed
    follows = answers.what_follows(voice_of(results), results.comparisons[0])
    assert "Neither is a better bet" in follows and "wrong choice" not in follows


def test_harm_in_a_segment_takes_the_green_off_a_choice():
    results = judged("groups", "matters", 1, better="higher")
    harmed = SegmentEstimate(label="phone", n=20, estimate=-1, hdi=(-1.5, -0.5), is_harmed=True)
    results = worded(results.changed(segments=[harmed], settings=results.settings.model_copy(update={"by": "device"})))
    assert tone(results) == "split" and "harm where “device” is “phone”" in page_one(results)[0]


def test_only_dates_in_the_data_are_given_as_theirs():
    results = judged("groups", "matters", 1)
    dated = results.changed(data=results.data.changed(has_dates=True))
    assert results.data.runs_to and about_data.dates_sentence(voice_of(results)) == ""
    assert about_data.dates_sentence(voice_of(dated)) == "The data run to 1 January 2026."


@pytest.mark.parametrize(
    ("ends", "odds", "reason"),
    [
        ((0.2, 0.5), 4, "fall short of the 10 to 1 needed"),
        ((-0.1, 0.5), 4, "take in zero"),
        ((0.05, 0.5), 50, "take in sizes too small to matter"),
        ((0.01, 0.05), 50, "lie wholly among the sizes"),
    ],
)
def test_a_verdict_that_moves_is_given_its_reason(ends, odds, reason):
    fit, analysis = base("groups")
    fit = with_evidence(fit, "matters", 1)
    evidence = fit.contrasts[0].evidence.changed(main=weighed(*ends, odds), average=None)
    variants = [Variant(change="without_cluster", evidence=evidence)]
    fit = fit.changed(robustness=fit.robustness.changed(variants=variants))
    results = compare("a", fit, analysis.model_copy(update={"rope": "0.1"}), TODAY)
    voice, comparison = voice_of(results), results.comparisons[0]
    assert reason in sensitivity.tipping_points(voice, comparison)
    assert [row.moves for row in sensitivity.trial_rows(voice, comparison)] == [False, True]
