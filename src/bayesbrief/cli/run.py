"""`bayesbrief run`: the shipped workflow, without Snakemake's job-by-job log."""

import contextlib
import os
import sys
from argparse import Namespace
from pathlib import Path

from bayesbrief.errors import InputError, private
from bayesbrief.resources import SHIPPED
from bayesbrief.workflow.caches import keep_caches_in

ASKS_FOR_THE_LOG = {"-n", "--dry-run", "--dryrun", "--verbose", "--lint", "--report", "-q", "--quiet"}


def main(options: Namespace) -> int:
    if options.passed_on and Path(folder := options.passed_on[0]).is_dir():
        raise InputError(f"'{folder}' is a folder. To run the study in it, write `--directory {folder}`.")
    _refuse_read_only(options.directory)
    keep_caches_in(options.directory / ".snakemake" / "cache")
    command = [sys.executable, "-m", "snakemake", *options.passed_on]
    command += ["--snakefile", str(SHIPPED / "Snakefile"), "--directory", str(options.directory.resolve())]
    if not ASKS_FOR_THE_LOG & {*options.passed_on}:
        command += ["--quiet", "rules", "progress", "host"]  # `all` would hide errors too; the run drops the rest
        os.environ["BAYESBRIEF_QUIET"] = "1"
    os.execv(sys.executable, command)


def _refuse_read_only(study: Path) -> None:
    """Snakemake writes its log before it reads the Snakefile, so the workflow cannot say this itself."""
    state = study / ".snakemake"
    nearest = next((folder for folder in (state / "log", state, study) if folder.exists()), None)
    if nearest and not os.access(nearest, os.W_OK | os.X_OK):
        from bayesbrief.workflow.last_resort import report_no_start

        place = private(str(nearest), "the study's folder")
        with contextlib.chdir(study):
            raise InputError(report_no_start(f"Cannot write in {place}; give this user the right to."))
