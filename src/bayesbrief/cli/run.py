"""`bayesbrief run`: the shipped workflow, without Snakemake's job-by-job log."""

import os
import sys
from argparse import Namespace

from bayesbrief.resources import SHIPPED

ASKS_FOR_THE_LOG = {"-n", "--dry-run", "--dryrun", "--verbose", "--lint", "--report", "-q", "--quiet"}


def main(options: Namespace) -> int:
    command = [sys.executable, "-m", "snakemake", *options.passed_on]
    command += ["--snakefile", str(SHIPPED / "Snakefile"), "--directory", str(options.directory.resolve())]
    if not ASKS_FOR_THE_LOG & {*options.passed_on}:
        command += ["--quiet", "all"]
    os.execve(sys.executable, command, os.environ | {"BAYESBRIEF_ALWAYS_SUMMARISE": "1"})
