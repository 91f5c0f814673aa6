import json

import jsonschema
import numpy as np
import pandas as pd
import pytest
import yaml
from support import ROOT, SMART_DRUG, counts, prepared, two_groups

from bayesbrief import InputError
from bayesbrief.config.project import check_project, json_schema
from bayesbrief.config.rope import parse_rope
from bayesbrief.config.yaml_text import parse_yaml
from bayesbrief.sources.locate import find_files


def project(text):
    return check_project(parse_yaml(text, "config.yaml"))


def one(keys):
    return project(f"analyses:\n  a: {{data: d.csv, outcome: y, group: g, {keys}}}")


@pytest.mark.parametrize("label", ["No", "01", "010", "1:30", "1e-3", "2024-01-01", "TRUE", "None"])
def test_labels_are_read_as_written(label):
    assert (
        project(f"analyses:\n  a:\n    data: d\n    outcome: y\n    group: g\n    baseline: {label}")
        .analyses["a"]
        .baseline
        == label
    )


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("basline: x", "Unknown key `basline`. Did you mean 'baseline'?"),
        ("prior: {efect_scale: 1}", "Unknown key `prior.efect_scale`. Did you mean 'effect_scale'?"),
        ("read: {sep: x}", "Unknown key `read.sep`"),
        ("where: {age: {minimum: 3}}", "Unknown key `where.age.minimum`. Did you mean 'min'?"),
        ("better: up", "`better` is 'up': it should be 'higher' or 'lower'"),
        ("hdi_prob: 95", "`hdi_prob` is '95'"),
        ("rope: big", "`rope` is 'big': write a number"),
        ("rope: .", "`rope` is '.': write a number"),
        ("rope: [1, 2]", "either side of 0"),
        ("rope: -1", "above 0"),
        ("target: 3", "`target` cannot be combined with `group`"),
        ("prior: {effect_centre: 1}", "needs both"),
        ("prior: {from: b}", "'b', which is not an analysis"),
        ("prior: {from: a}", "circle"),
        ("visit: {column: v, before: a}", "`visit.after` is missing"),
    ],
)
def test_a_mistake_names_the_key_and_the_fix(keys, message):
    assert message in one(keys).errors["a"]


@pytest.mark.parametrize(
    ("entry", "key"),
    [
        ("{rope: 1, rope: 2}", "`rope`"),
        ("{where: {x: a, x: b}}", "`where.x`"),
        ("{outcomes: {y: {}, y: {}}}", "`outcomes.y`"),
        ("{models: {m: {formula: y ~ g, formula: y ~ 1}}}", "`models.m.formula`"),
        ("{}\n  b: {}", "The name"),
    ],
)
def test_a_repeated_key_fails_only_its_analysis(entry, key):
    checked = project(f"defaults: {{data: d, outcome: y, group: g}}\nanalyses:\n  a: {{}}\n  b: {entry}")
    assert list(checked.analyses) == ["a"] and checked.errors["b"].startswith(f"{key} is set twice")


def test_one_bad_entry_leaves_the_others():
    checked = project("analyses:\n  good: {data: d, outcome: y, group: g}\n  bad: 3\n  ../up: {}\n  index: {}")
    assert list(checked.analyses) == ["good"] and list(checked.errors) == ["bad", "up", "index_"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("analyses: {a: {}}\nanalyses: {b: {}}", "`analyses` is set twice, the second time on line 2"),
        ("analyses:\n\ta: 1", "line 2"),
        ("analysis: {}", "Did you mean 'analyses'"),
    ],
)
def test_a_broken_file_names_the_place(text, message):
    with pytest.raises(InputError, match=message):
        project(text)


def test_defaults_are_replaced_whole_and_outcomes_expand():
    checked = project("""
defaults: {seed: 7, prior: {effect_scale: 1}, rope: 1}
analyses:
  shop:
    data: d
    group: g
    prior: {beta: [1, 1]}
    outcomes: {bought: {rope: 1 points}, "spend ($)": {rope: null}}
""")
    bought, spend = checked.analyses["shop-bought"], checked.analyses["shop-spend"]
    assert (bought.seed, bought.prior.effect_scale, bought.rope, spend.rope, spend.outcome) == (
        7,
        None,
        "1 points",
        None,
        "spend ($)",
    )


@pytest.mark.parametrize(
    ("setting", "is_rate", "expected"),
    [
        ("1e-3", False, (-0.001, 0.001)),
        (("-1", "2"), False, (-1, 2)),
        ("5% of baseline", False, (-1, 1)),
        ("0.5 points", True, (-0.005, 0.005)),
    ],
)
def test_rope_forms(setting, is_rate, expected):
    assert parse_rope(setting).around_zero(is_rate, baseline=-20) == pytest.approx(expected)


def test_wording_is_not_part_of_a_fit():
    plain, worded, other = (
        one(keys).analyses["a"].fit_settings for keys in ("seed: 1", "rope: 2, question: Why, hdi_prob: 0.9", "seed: 2")
    )
    assert plain == worded != other


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"outcome": "IQQ"}, "no column 'IQQ'.*Choose from: 'iq', 'group'"),
        ({"baseline": "control"}, "`baseline` is 'control'.*'ctrl', 'treat'"),
        ({"where": {"group": "tret"}}, "Did you mean 'treat'"),
        ({"kind": "binary"}, r"row \d+ holds"),
        ({"prior": {"beta": [1, 1]}}, "yes-or-no"),
    ],
)
def test_settings_that_do_not_fit_the_data(keys, message):
    with pytest.raises(InputError, match=message):
        prepared(**SMART_DRUG | keys)


@pytest.mark.parametrize(
    ("frame", "keys", "message"),
    [
        (two_groups([1, 2, 3], [4, "oops", 6]), {}, "row 5: 'oops'"),
        (two_groups([1, 2, 3], [4, 5.5, 6]), {"kind": "count"}, "row 5 holds 5.5"),
        (counts((5, 4), (1, 4)), {"trials": "n"}, "Row 1 has 5 events in 4 trials"),
        (counts((1, 4), (2, 4)), {"trials": "n", "rope": 0.5}, '"0.5 points".*"0.5% of baseline"'),
        (pd.DataFrame({"group": np.arange(5000), "y": np.arange(5000)}), {}, "5,000 different values.*identifier"),
    ],
)
def test_bad_cells_are_named(frame, keys, message):
    with pytest.raises(InputError, match=message):
        prepared(frame, **keys)


def test_the_latest_export_keeps_all_its_parts(tmp_path):
    for day in ("day=2026-01-31", "day=2026-02-01"):
        (tmp_path / day).mkdir()
        for name in ("part-0.parquet", "part-1.parquet", "_SUCCESS"):
            (tmp_path / day / name).touch()
    for pattern in ("", "*", "*/*"):
        assert find_files(f"{tmp_path}/{pattern}", latest_only=True) == sorted(tmp_path.glob("*02-01/part*"))


def test_the_shipped_schema_is_current_and_accepts_the_examples():
    schema = json.loads((ROOT / "docs/config.schema.json").read_text())
    assert schema == json_schema(), "run: bayesbrief schema > docs/config.schema.json"
    for path in (ROOT / "config.yaml", *ROOT.glob("examples/*.yaml")):
        jsonschema.validate(json.loads(json.dumps(yaml.safe_load(path.read_text()), default=str)), schema)
    with pytest.raises(jsonschema.ValidationError, match="basline"):
        jsonschema.validate({"analyses": {"a": {"basline": "x"}}}, schema)
