"""Somewhere for the libraries' caches when the home folder cannot be written, as for a service account."""

import os
from pathlib import Path


def keep_caches_in(folder: Path) -> None:
    """Call before Snakemake starts or PyMC is imported: both stop if they cannot make their cache."""
    home = os.path.expanduser("~")  # noqa: PTH111 (Path.home raises for a user who has none)
    if os.access(home, os.W_OK | os.X_OK):
        return
    for variable in ("XDG_CACHE_HOME", "MPLCONFIGDIR"):
        os.environ.setdefault(variable, str(folder.resolve()))
    flags = os.environ.get("PYTENSOR_FLAGS", "")
    if "compiledir" not in flags:
        os.environ["PYTENSOR_FLAGS"] = f'base_compiledir="{folder.resolve()}",{flags}'
