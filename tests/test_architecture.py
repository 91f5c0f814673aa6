"""The rules of docs/architecture.md, checked on the syntax tree. Each check must also catch a planted example."""

import ast
import re
import subprocess
import sys
from typing import get_args

import pytest

from bayesbrief.config.analysis import Kind
from bayesbrief.resources import PACKAGE, SHIPPED
from bayesbrief.results.fit import DesignName, Relation
from bayesbrief.workflow.stage_code import CALIBRATION_SCRIPTS, FIT_SCRIPTS, REPORT_SCRIPTS, code_of

KINDS = set(get_args(Kind.__value__))
LAYOUTS = {*get_args(Relation.__value__), *get_args(DesignName.__value__)}
MIGRATION = "publish/stored.py"  # it works out the layout of results that stored none
SENTENCE = re.compile(r"\b[A-Z][a-z]*(?: \S+){4,}\.(?: |$)")
WORDED_FIELDS = {"message", "headline", "question", "reason", "withheld_because", "what"}
# Errors and the console speak to the analyst. These places do neither.
FREE_OF_PROSE = ("decision/", "results/", "stages/", "evidence/", "robustness/", "checks/", "families/", "designs/")


def compared_texts(tree):
    """Text that a comparison or a `case` tests for, alone or in a literal collection."""
    for node in ast.walk(tree):
        operands = []
        if isinstance(node, ast.Compare):
            operands = [node.left, *node.comparators]
        elif isinstance(node, ast.MatchValue):
            operands = [node.value]
        for operand in operands:
            yield from (each.value for each in getattr(operand, "elts", [operand]) if isinstance(each, ast.Constant))


def imported(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def sentences(node):
    """Outside docstrings, assertions and the functions that raise an error, which may word it."""
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    words_an_error = isinstance(node, ast.FunctionDef) and "InputError" in ast.unparse(node)
    if is_docstring or words_an_error or isinstance(node, ast.Assert):
        return
    if isinstance(node, ast.JoinedStr | ast.Constant):
        parts = (part.value if isinstance(part, ast.Constant) else "X" for part in getattr(node, "values", [node]))
        yield from SENTENCE.findall("".join(map(str, parts)))
        return
    for child in ast.iter_child_nodes(node):
        yield from sentences(child)


def names_a_kind(path, tree):
    return [] if path.startswith(("families/", "config/", MIGRATION)) else KINDS & set(compared_texts(tree))


def names_a_layout(path, tree):
    may = ("designs/", "families/", "report/", MIGRATION)
    return [] if path.startswith(may) else LAYOUTS & set(compared_texts(tree))


def reaches_out_of_the_report(path, tree):
    used = {name.split(".")[1] for name in imported(tree) if name.startswith("bayesbrief.")}
    return used - {"report", "results", "config", "errors", "resources"} if path.startswith("report/") else []


def writes_a_sentence(path, tree):
    """A module that raises errors may keep their words in constants."""
    has_errors = "bayesbrief.errors.InputError" in imported(tree)
    nodes = [node for node in tree.body if not (has_errors and isinstance(node, ast.Assign))]
    return [found for node in nodes for found in sentences(node)] if path.startswith(FREE_OF_PROSE) else []


def fills_in_words(path, tree):
    filled = {node.arg for node in ast.walk(tree) if isinstance(node, ast.keyword)}
    return [] if path.startswith(("report/", "cli/")) else filled & WORDED_FIELDS


PLANTED = [
    (names_a_kind, "stages/a.py", "if fit.kind == 'binary': pass"),
    (names_a_kind, "report/a.py", "x = kind not in ('count', 'other')"),
    (names_a_layout, "decision/a.py", "match relation:\n case 'slope': pass"),
    (names_a_layout, "stages/a.py", "x = 'paired' != design"),
    (reaches_out_of_the_report, "report/a.py", "def f():\n from bayesbrief.decision.table import decide"),
    (reaches_out_of_the_report, "report/a.py", "from bayesbrief import stages"),
    (writes_a_sentence, "checks/a.py", "def f(n):\n return f'There are {n} rows too many.'"),
    (fills_in_words, "workflow/a.py", "Finding(code='old_data', message='Old')"),
]


@pytest.fixture(scope="module")
def trees():
    return {path.relative_to(PACKAGE).as_posix(): ast.parse(path.read_text()) for path in PACKAGE.rglob("*.py")}


@pytest.mark.parametrize(("check", "path", "source"), PLANTED)
def test_each_check_catches_a_planted_example(check, path, source):
    assert check(path, ast.parse(source))


@pytest.mark.parametrize("check", dict.fromkeys(check for check, *_ in PLANTED))
def test_the_package_keeps_the_rule(trees, check):
    assert {path: found for path, tree in trees.items() if (found := check(path, tree))} == {}


@pytest.mark.parametrize("scripts", [FIT_SCRIPTS, REPORT_SCRIPTS, CALIBRATION_SCRIPTS])
def test_a_key_covers_every_module_that_its_stage_imports(scripts):
    covered = code_of(scripts)
    assert {SHIPPED / "scripts" / script for script in scripts} < set(covered)
    for file in covered:
        for name in imported(ast.parse(file.read_text())):
            package, *parts = name.split(".")
            assert package != "None", f"{file} has a relative import, which the key would miss"
            for depth in range(1, len(parts) + 1) if package == "bayesbrief" else ():
                stem = PACKAGE.joinpath(*parts[:depth])
                for path in (stem.with_suffix(".py"), stem / "__init__.py"):
                    assert path in covered or not path.exists(), f"{file} imports {name}"


def test_rewording_refits_nothing():
    assert not [file for file in code_of(FIT_SCRIPTS) if file.is_relative_to(PACKAGE / "report")]
    assert PACKAGE / "report/words/findings.py" in code_of(REPORT_SCRIPTS)


@pytest.mark.parametrize(
    ("module", "heavy"),
    [
        ("workflow.run", {"numpy", "bayesbrief.results.analysis"}),
        ("results.analysis", {"numpy"}),
        ("workflow.reporting", {"pymc", "scipy"}),
    ],
)
def test_a_stage_imports_nothing_heavier_than_it_needs(module, heavy):
    check = f"import sys, bayesbrief.{module}; sys.exit(', '.join({heavy} & sys.modules.keys()) or None)"
    subprocess.run([sys.executable, "-c", check], check=True)
