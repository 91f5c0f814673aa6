"""`bayesbrief check`: everything that can go wrong before a model is fitted."""

import contextlib
from argparse import Namespace
from pathlib import Path
from tempfile import TemporaryDirectory

from bayesbrief.config.analysis import Analysis
from bayesbrief.config.project import check_project
from bayesbrief.config.yaml_text import read_yaml
from bayesbrief.errors import InputError, in_full
from bayesbrief.families.own import is_model_choice
from bayesbrief.report.words.findings import message
from bayesbrief.stages.prepare import Prepared
from bayesbrief.workflow.fitting import load
from bayesbrief.workflow.plan import CONFIG, Plan

EFFECTS = {"note": "note", "warn": "warning", "withhold": "the verdict will be withheld"}


def main(options: Namespace) -> int:
    failures = 0
    with contextlib.chdir(options.directory), TemporaryDirectory() as spare:
        plan = Plan(check_project(read_yaml(CONFIG)))
        plan.snapshots.folder = Path(spare)  # a run may be using those in results/
        for name in plan.project.names:
            try:
                prepared = _prepare(name, plan.analysis(name), plan)
            except (InputError, OSError) as error:
                failures += 1
                print(f"{name}: FAILED. {error!s}")
                continue
            _describe(name, prepared, plan.analysis(name))
            if prepared.recency.problem:
                print(f"  note: {in_full(prepared.recency.problem)}")
    return int(failures > 0)


def _prepare(name: str, analysis: Analysis, plan: Plan) -> Prepared:
    source = plan.source(name)
    prepared, _ = load(name, analysis, source.files, source.sha256)
    prepared.setup.models()
    return prepared


def _describe(name: str, prepared: Prepared, analysis: Analysis) -> None:
    sample, rows, setup = prepared.complete, prepared.rows, prepared.setup
    sizes = ", ".join(f"{label} {tally.n:,.0f}" for label, tally in zip(sample.labels, sample.observed, strict=True))
    design = "model choice" if is_model_choice(analysis) else setup.design.name.replace("_", " ")
    print(f"{name}: ok. {rows.used:,} of {rows.read:,} rows; {setup.family.name}, {design} ({sizes}).")
    for finding in prepared.findings:
        effect = "ignored" if finding.code in analysis.ignore else EFFECTS[finding.effect]
        print(f"  {effect}: {message(finding)}")
