"""Fit, judge and report every analysis in config.yaml. docs/architecture.md explains the design."""

from snakemake.utils import min_version

from bayesbrief.workflow.head_start import start_fitters

min_version("9.27")

fitters = start_fitters(workflow)

from bayesbrief.workflow.run import Run  # only now, so that the two processes import side by side

this_run = Run(workflow, fitters)
plan = this_run.plan


wildcard_constraints:
    name="[^/]+",
    key="[0-9a-f]{16}",


include: "rules/fit.smk"
include: "rules/report.smk"
include: "rules/calibration.smk"


rule all:
    default_target: True
    input:
        lambda _: this_run.targets(),


onstart:
    this_run.start(workflow.non_local_exec)


onsuccess:
    this_run.succeed()


onerror:
    this_run.fail()
