import json
from datetime import date

import jsonschema
import pytest
from support import ROOT, analysed, counts, fit_record, two_groups

from bayesbrief.cli import main
from bayesbrief.config.project import ReportStyle
from bayesbrief.inference.failure import failure
from bayesbrief.publish.notices import failure_record
from bayesbrief.publish.stored import open_published
from bayesbrief.report.brief import render_brief
from bayesbrief.results.base import to_json
from bayesbrief.results.fit import Robustness
from bayesbrief.stages.assemble import assemble

SCHEMA = json.loads((ROOT / "docs/results.schema.json").read_text())


def check(published):
    stored = json.loads(to_json(published))
    jsonschema.validate(stored, SCHEMA)
    assert open_published(stored) == published
    return stored


def test_the_published_schema_is_current(capsys):
    assert main(["schema", "--results"]) == 0 and json.loads(capsys.readouterr().out) == SCHEMA


def test_real_results_fit_the_schema_and_open_again(rng):
    frame = two_groups(*rng.normal(size=(2, 30)), side=["left", "right"] * 30, day=rng.permutation(60))
    check(analysed(frame, by="side", order_by="day", report={"show_values": False}).typed)
    check(failure_record("a", "No such file.", date.today()))
    stored = check(analysed(counts((0, 20), (14, 20), (3, 20)), trials="n", better="higher").typed)
    stored["comparisons"][0]["estimat"] = 1
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(stored, SCHEMA)


def test_a_failed_fit_keeps_its_keys_and_says_why():
    fit, analysis = fit_record(counts((10, 20), (14, 20)), trials="n")
    contrast = fit.contrasts[0].changed(evidence=failure("pareto_k", 0.91))
    fit = fit.changed(contrasts=[contrast], robustness=Robustness(contrast=0), levels=[])
    results = assemble("a", fit, None, analysis, True, date.today())
    (found,) = check(results)["comparisons"]
    assert (found["estimate"], found["hdi"], found["log_bf10"], found["verdict"]) == (None, None, None, "withheld")
    assert found["withheld_for"][0]["code"] == "failed_fit"
    assert "failed its checks: importance weights are unstable" in render_brief(results, ReportStyle()).document.html
