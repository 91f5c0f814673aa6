"""`bayesbrief run`: the shipped workflow, without Snakemake's job-by-job log."""

import os
import sys
from argparse import Namespace
from pathlib import Path

from bayesbrief.errors import InputError
from bayesbrief.resources import SHIPPED

ASKS_FOR_THE_LOG = {"-n", "--dry-run", "--dryrun", "--verbose", "--lint", "--report", "-q", "--quiet"}


def main(options: Namespace) -> int:
    if options.passed_on and Path(folder := options.passed_on[0]).is_dir():
        raise InputError(f"'{folder}' is a folder. To run the study in it, write `--directory {folder}`.")
    command = [sys.executable, "-m", "snakemake", *options.passed_on]
    command += ["--snakefile", str(SHIPPED / "Snakefile"), "--directory", str(options.directory.resolve())]
    if not ASKS_FOR_THE_LOG & {*options.passed_on}:
        command += ["--quiet", "rules", "progress", "host"]  # `all` would hide errors too; the run drops the rest
        os.environ["BAYESBRIEF_QUIET"] = "1"
    os.execv(sys.executable, command)
