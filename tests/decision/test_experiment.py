"""Several outcomes, one decision."""

import csv
import io
import json
from datetime import date

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import counts, fit_record, pdf_page_one, pdf_pages, weighed, work_done

from bayesbrief import InputError, compare
from bayesbrief.cli import main
from bayesbrief.config.experiment import Experiment, Outcome
from bayesbrief.config.project import check_project
from bayesbrief.decision.experiment import Analysed
from bayesbrief.report.words.wording import worded
from bayesbrief.results.finding import Finding
from bayesbrief.results.fit import Evidence
from bayesbrief.sources.reading import files
from bayesbrief.stages.compare import compare as judge_fit
from bayesbrief.stages.experiment import decide_experiment

# Against a ROPE of 1 either way, with higher better: the interval and the Bayes factor.
GAIN, LOSS, SMALL, OPEN, SAFE = (2, 3, 99), (-3, -2, 99), (-0.5, 0.5, 0.2), (-2, 3, 0.5), (-0.5, 3, 1)
WITHHELD, OFF_PLAN, FAILED = "duplicated_rows", "allocation", None
TODAY = date(2026, 3, 1)


@pytest.fixture(scope="module")
def fits():
    return {arms: fit_record(counts(*[(10, 20)] * (arms + 1)), trials="n") for arms in (1, 2)}


def made_up(fits, name, role, shown, **keys):
    """`shown` is the evidence, a list of it by arm, or the code of an alarm that withholds."""
    findings = [Finding(code=shown, effect="withhold")] if isinstance(shown, str) else []
    arms = shown if isinstance(shown, list) else [GAIN if findings else shown]
    fit, analysis = fits[len(arms)]
    evidence = [Evidence(main=weighed(*each), average=None, prior_free=None, medians=None) for each in arms]
    contrasts = [contrast.changed(evidence=each) for contrast, each in zip(fit.contrasts, evidence, strict=True)]
    stated = {"rope": "100 points", "better": "higher", "role": role, "outcome_name": name}
    analysis = analysis.model_copy(update=stated | keys)
    fit = fit.changed(contrasts=contrasts, findings=[each.changed(message="Faulty.") for each in findings])
    for tested in range(len(arms)):
        try:
            results = judge_fit(name, fit.changed(robustness=fit.robustness.changed(contrast=tested)), analysis, TODAY)
        except InputError:
            continue
        return Analysed(fit, analysis, results if findings else worded(results))


def decided(fits, primary, *others, **keys):
    members = [("primary", primary), *others]
    outcomes = [Outcome(f"y{index}", f"y{index}", role) for index, (role, _) in enumerate(members)]
    analysed = {
        outcome.name: made_up(fits, outcome.name, role, shown, **keys)
        for outcome, (role, shown) in zip(outcomes, members, strict=True)
        if shown
    }
    return decide_experiment("a", Experiment(outcomes), analysed, {}, TODAY)


@pytest.mark.parametrize(
    ("primary", "others", "action", "named"),
    [
        (GAIN, [("guardrail", SAFE), (None, OPEN), ("secondary", LOSS)], "adopt", "ruled out for the rate of y1"),
        (GAIN, [(None, WITHHELD), (None, FAILED), ("secondary", FAILED)], "adopt", "y1 and “y2” could not be checked"),
        (GAIN, [("guardrail", LOSS)], "trade_off", "y1 is worse"),
        (GAIN, [("guardrail", OPEN), (None, LOSS)], "trade_off", "y2 is worse"),
        (GAIN, [("guardrail", OPEN)], "wait", "not ruled out for the rate of y1"),
        (OPEN, [(None, LOSS)], "keep", "y1 is worse"),
        (LOSS, [(None, GAIN)], "keep", "y0 is worse"),
        (OPEN, [("guardrail", SMALL), (None, GAIN)], "wait", "y0 is not settled"),
        (SMALL, [("guardrail", SAFE)], "either", "y0 is too small"),
        (SMALL, [("guardrail", OPEN)], "wait", "not ruled out for the rate of y1"),
        (WITHHELD, [(None, LOSS)], "fix_data", "no answer for the rate of y0"),
        (FAILED, [(None, GAIN)], "fix_data", "no answer for “y0”"),
        (GAIN, [("guardrail", FAILED)], "fix_data", "no answer for “y1”"),
        (GAIN, [(None, OFF_PLAN)], "fix_data", "split"),
    ],
)
def test_the_table_of_decisions(fits, primary, others, action, named):
    decision, outcomes = decided(fits, primary, *others)
    assert decision.decision.action == action and named in decision.headline
    assert {each.part_of.quote for each in outcomes.values()} == {decision.headline}


def test_an_outcome_that_is_often_blank_is_no_fault_in_the_split(fits):
    assert decided(fits, GAIN, (None, OFF_PLAN), allocation={"A": 1, "B": 1})[0].decision.action == "adopt"


def test_secondary_outcomes_are_discounted_only_on_the_decision_page(fits):
    decision, outcomes = decided(fits, GAIN, *[("secondary", (0.5, 3, 20))] * 3)
    assert decision.leading.rows[1].log_bf10 == pytest.approx(np.log(20 * (2 ** (1 / 3) - 1)))
    assert (decision.leading.rows[1].verdict, outcomes["y1"].verdict) == ("leaning", "different")


@pytest.mark.parametrize(
    ("primary", "guardrail", "expected", "tied"),
    [
        ([GAIN, (5, 6, 99)], [SAFE, SAFE], ("adopt", "C"), []),
        ([(2.01, 3, 99), GAIN], [SAFE, SAFE], ("adopt", "B"), ["C"]),
        ([GAIN, (5, 6, 99)], [SAFE, LOSS], ("adopt", "B"), []),
        ([LOSS, OPEN], [SAFE, SAFE], ("wait", "C"), []),
    ],
)
def test_which_arm_leads(fits, primary, guardrail, expected, tied):
    decision, _ = decided(fits, primary, ("guardrail", guardrail))
    assert (decision.decision.action, decision.decision.group) == expected and decision.tied_with == tied


@pytest.mark.parametrize(("guardrail", "bet"), [(OPEN, "B"), ((-4, 1, 1), "A")])
def test_a_finished_experiment_gives_the_better_bet(fits, guardrail, bet):
    decision, _ = decided(fits, GAIN, ("guardrail", guardrail), finished=True)
    assert f"“{bet}” is the better bet" in decision.headline and not decision.leading.rows[1].forecast


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"outcomes": {"x": {"role": "primary"}, "y": {"role": "primary"}}}, "Exactly one"),
        ({"outcomes": {"x": None, "y": {"role": "secondary"}}}, "Exactly one"),
        ({"outcomes": {"x": {"role": "primary"}, "y": {"role": "guard"}}}, "should be"),
        ({"outcomes": {"x": {"role": "primary"}, "y": {"role": "guardrail"}}}, "needs `better` and `rope`"),
        ({"outcome": "x", "role": "primary"}, "goes under"),
    ],
)
def test_roles_that_make_no_sense_are_explained(keys, message):
    with pytest.raises(InputError, match=message):
        compare("d.csv", group="g", **keys)


def test_a_decision_gives_way_to_a_report_of_the_same_name():
    keys = {"data": "d", "group": "g"}
    analyses = {name: keys | {"outcomes": ["y"]} for name in ("a", "a-y", "index")}
    project = check_project({"analyses": analyses})
    assert list(project.experiments) == ["a", "a-y_", "index_"] and not project.errors


def visitors(rng, slower):
    is_new = np.repeat([0, 1], 150)
    noise = stats.zscore(rng.normal(size=(2, 2, 150)), axis=-1).reshape(2, -1)  # the groups' gaps are then exact
    sales, wait = 10 + is_new + noise[0], 5 + slower * is_new + noise[1]
    return pd.DataFrame({"page": np.where(is_new, "new", "control"), "sales": sales, "wait": wait}).round(3)


OUTCOMES = {
    "sales": {"role": "primary", "better": "higher", "rope": 0.2},
    "wait": {"role": "guardrail", "better": "lower", "rope": 0.3},
}


def test_the_command_reads_once_and_no_page_advises_against_the_decision(rng, tmp_path, monkeypatch):
    visitors(rng, slower=1).to_csv(tmp_path / "d.csv", index=False)
    parsed, parse = [], files.read_delimited
    monkeypatch.setattr(files, "read_delimited", lambda *arguments: parsed.append(1) or parse(*arguments))
    settings = ["--set", f"outcomes: {json.dumps(OUTCOMES)}", "--set", "name: a", "--out", str(tmp_path)]
    assert main(["compare", str(tmp_path / "d.csv"), "--group", "page", *settings]) == 0
    decision = json.loads((tmp_path / "a.json").read_text())
    assert decision["decision"] == {"action": "trade_off", "group": "new"} and len(parsed) == 1
    (page,) = pdf_pages(tmp_path / "a.pdf")
    assert decision["headline"] in page and "Harm starts at 0.3" in page
    for outcome in OUTCOMES:
        page = pdf_page_one(tmp_path / f"a-{outcome}.pdf")
        assert decision["headline"] in page and not any(word in page.lower() for word in ("choose", "keep"))


def test_the_decision_follows_changes_and_failures(rng, study):
    def run(frame, expect=0):
        (study.folder / "sent").write_text("")
        study.save("d.csv", frame)
        output = study.run(expect=expect)
        return output, (study.folder / "sent").read_text().splitlines()

    notify = "echo $BAYESBRIEF_EVENT $BAYESBRIEF_NAME $BAYESBRIEF_ACTION >> sent"
    study.configure({"a": {"data": "d.csv", "group": "page", "outcomes": OUTCOMES}}, notify=notify)
    frame = visitors(rng, slower=0)
    assert run(frame)[1] == [] and study.results("a")["decision"]["action"] == "adopt"

    _, sent = run(frame.drop(columns="wait"), expect=1)
    assert sent == ["failed a-wait", "verdict_changed a fix_data"] and study.results("a-wait")["status"] == "failed"
    assert study.results("a-sales")["part_of"]["decision"]["action"] == "fix_data"

    _, sent = run(frame.assign(wait=frame.wait + (frame.page == "new")))
    assert sent == ["verdict_changed a trade_off"] and len(study.history("a")) == 3
    assert [each["action"] for each in study.results("a")["changes"]["earlier"]] == ["adopt", "fix_data"]
    summary = csv.DictReader(io.StringIO((study.folder / "reports/summary.csv").read_text(encoding="utf-8-sig")))
    assert [(row["action"], row["decision"]) for row in summary] == [("adopt", "trade_off"), ("keep", "trade_off")]
    assert "Decision moved" in (study.folder / "reports/index.html").read_text()
    assert work_done(study.run()) == (set(), set()) and not list(study.folder.rglob("*.pickle"))
