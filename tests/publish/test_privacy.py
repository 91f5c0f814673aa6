"""What gets forwarded holds no identifier, row or path, and on request no single value."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from support import Study, analysed, pdf_pages, two_groups

from bayesbrief.data.binned import bin_means
from bayesbrief.errors import forwardable, in_full
from bayesbrief.workflow.workers import describe

MARKS = "[\ufdd0-\ufdd2]"


def test_no_canary_reaches_the_reports_or_notify(rng, tmp_path):
    study = Study(tmp_path / "canary folder")
    names = [f"Canary{number}" for number in range(40)]
    people = two_groups(rng.normal(size=20), rng.normal(size=20), name=names, email=[f"{n}@example.org" for n in names])
    study.save("d.csv", people)
    study.save(
        "repeats.csv", pd.concat([people.assign(y=people.y + 0.01 * n) for n in range(4)]).assign(user_id=names * 4)
    )
    study.save("dates.csv", people.assign(date=["2026-01-02"] * 39 + ["canary"]))
    study.save("text.csv", people.assign(y=[*people.y[1:], "ask Canary3"]))
    (study.folder / "ragged.csv").write_text(
        people.to_csv(index=False) + "A,1,Canary,Smith,canary@example.org\nB,2,x,y\n"
    )
    base = {"data": str(study.folder / "d.csv"), "outcome": "y", "group": "group"}
    analyses = {
        "good": base | {"where": {"name": {"not": names[:2]}, "email": list(people.email)}},
        "repeats": base | {"data": "repeats.csv"},
        "dates": base | {"data": "dates.csv", "max_age_days": 1},
        "text": base | {"data": "text.csv"},
        "ragged": base | {"data": str(study.folder / "ragged.csv")},
        "unknown": base | {"where": {"name": "Canary99"}},
        "misshapen": base | {"where": {"name": {"not": "Canary1", "Canary2": None}}},
        "listed": base | {"where": ["Canary1"]},
        "absent": base | {"data": str(study.folder / "no.csv")},
    }
    study.configure(analyses, notify="cat >> heard; env | grep ^BAYESBRIEF >> heard")
    console = study.run(expect=1)

    assert "Canary99" in console and "canary@example.org" in console and not re.search(MARKS, console)
    assert study.results("good")["settings"]["where"]["name"]["not"]["count"] == 2
    assert (study.folder / "heard").read_text().count("BAYESBRIEF_EVENT=failed") >= 6
    leaks = {}
    for path in (*study.folder.glob("reports/**/*.*"), study.folder / "heard"):
        text = " ".join(pdf_pages(path)) if path.suffix == ".pdf" else path.read_text()
        if found := re.findall(f".{{0,40}}(?:canary|{MARKS}).{{0,20}}", re.sub(r"base64,[^\"')]+", "", text), re.I):
            leaks[path.name] = found[0]
    assert not leaks


@pytest.mark.parametrize("error", [KeyError("Canary"), PermissionError(13, "Permission denied", "/srv/Canary/d.csv")])
def test_an_unexpected_error_is_forwarded_without_its_text(error):
    assert "Canary" in in_full(describe(error)) and "Canary" not in forwardable(describe(error))
    assert type(error).__name__ in forwardable(describe(error))


@pytest.mark.parametrize("show_values", [True, False])
def test_a_finding_holds_a_value_only_when_values_are_shown(rng, show_values):
    frame = two_groups([*rng.normal(size=20), 98765], rng.normal(size=20))
    result = analysed(frame, report={"show_values": show_values})
    (alarm,) = result.results["alarms"]
    assert ("98,765" in alarm["message"]) == ("98765.0" in json.dumps(result.results)) == show_values
    in_outcome_units = numbers_in(result.results | {"models": None})
    assert (np.abs(in_outcome_units).max() > 98765 / 25) == show_values  # a mean would give it away


def numbers_in(value):
    if isinstance(value, dict | list):
        return [
            number for item in (value.values() if isinstance(value, dict) else value) for number in numbers_in(item)
        ]
    return [value] if isinstance(value, float) else []


@pytest.mark.parametrize(
    ("size", "keys"),
    [
        (3, {}),
        (20, {}),
        (20, {"subject": "pair"}),
        (5, {"target": 50}),
        (20, {"predictor": "x"}),
        (3, {"predictor": "x"}),
    ],
)
def test_no_single_value_is_shown_when_values_are_hidden(rng, size, keys):
    frame = two_groups(*rng.normal(50, 9, (2, size)), x=rng.normal(20, 4, 2 * size), pair=[*range(size)] * 2)
    frame = frame[:size] if "target" in keys else frame
    result = analysed(frame, report={"show_values": False}, **keys)
    assert np.abs(np.subtract.outer(numbers_in(result.results), [*frame.y, *frame.x])).min() > 1e-9
    page = result.brief.document.html
    assert "Lowest" not in page and "Each dot is one value" not in page and json.dumps(result.results, allow_nan=False)


def test_bins_are_weighted_means_of_rows_with_neighbouring_predictors():
    x, events = np.repeat([1.0, 2.0, 3.0], 2), np.tile([1.0, 0.0], 3)
    bins = bin_means(x, events, np.array([10.0, 90, 30, 70, 80, 20]))
    assert bins == pytest.approx(np.array([[1, 0.1], [2, 0.3], [3, 0.8]]))
