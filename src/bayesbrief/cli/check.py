"""`bayesbrief check`: everything that can go wrong before a model is fitted."""

import contextlib
from argparse import Namespace

from bayesbrief.config.analysis import Analysis
from bayesbrief.config.project import check_project
from bayesbrief.config.yaml_text import read_yaml
from bayesbrief.designs.points import to_points
from bayesbrief.errors import InputError, in_full
from bayesbrief.publish import history
from bayesbrief.stages.load import load_files
from bayesbrief.stages.prepare import Prepared
from bayesbrief.workflow.plan import CONFIG, Plan


def main(options: Namespace) -> int:
    failures = 0
    with contextlib.chdir(options.directory):
        plan = Plan(check_project(read_yaml(CONFIG)))
        for name in plan.project.names:
            try:
                prepared = _prepare(name, plan.analysis(name), plan)
            except (InputError, OSError) as error:
                failures += 1
                print(f"{name}: FAILED. {error!s}")
                continue
            sample, rows = prepared.complete, prepared.rows
            sizes = ", ".join(
                f"{label} {tally.n:,.0f}" for label, tally in zip(sample.labels, sample.observed, strict=True)
            )
            design = sample.design.replace("_", " ")
            print(f"{name}: ok. {rows['used']:,} of {rows['read']:,} rows; {sample.kind}, {design} ({sizes}).")
            for alarm in prepared.alarms:
                effect = "the verdict will be withheld" if alarm.level == "withhold" else alarm.level
                is_ignored = alarm.code in plan.analysis(name).ignore
                print(f"  {'ignored' if is_ignored else effect}: {in_full(alarm.message)}")
            if prepared.recency.problem:
                print(f"  note: {in_full(prepared.recency.problem)}")
    return int(failures > 0)


def _prepare(name: str, analysis: Analysis, plan: Plan) -> Prepared:
    source = plan.source(name)
    prepared, _ = load_files(source.files, source.sha256, analysis, history.last_results(name))
    if analysis.models or analysis.prior.beta:
        from bayesbrief.models import competing_models  # PyMC is slow to import, and only these need it

        competing_models(prepared.sample, analysis)
    else:
        to_points(prepared.sample)
    return prepared
