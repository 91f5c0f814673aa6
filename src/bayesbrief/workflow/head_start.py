"""The fit's imports are the longest step of a small run, so they begin before the run is planned."""

from pathlib import Path
from typing import Any

from bayesbrief.workflow.caches import keep_caches_in
from bayesbrief.workflow.collector import WHILE_FITTING
from bayesbrief.workflow.workers import Workers


def start_fitters(workflow: Any) -> Workers:
    keep_caches_in(Path(".snakemake/cache"))
    fitters = Workers(WHILE_FITTING)
    if workflow.is_main_process and not workflow.output_settings.dryrun:
        fitters.warm_up("fit.py")
    return fitters
