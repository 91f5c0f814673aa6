"""`bayesbrief compare`: one report, with no config and no history."""

import gc
import hashlib
import sys
from argparse import Namespace
from pathlib import Path
from tempfile import TemporaryDirectory

from bayesbrief.cli import COMPARE_OPTIONS
from bayesbrief.cli.settings import settings_from
from bayesbrief.config.experiment import settings_by_outcome
from bayesbrief.config.project import file_name
from bayesbrief.config.strict import RawSettings
from bayesbrief.errors import InputError, without_passwords
from bayesbrief.publish.reports import publish_report, refuse_clashes, report_files
from bayesbrief.workflow.caches import keep_caches_in
from bayesbrief.workflow.collector import WHILE_FITTING, importing


def main(options: Namespace) -> int:
    keys = settings_from(options, ("outcome", *COMPARE_OPTIONS))
    if not options.file and "database" not in keys:
        raise InputError("Name a data file, or give --database and --query.")
    name = file_name(str(keys.pop("name"))) if "name" in keys else _name(options.file or "query", keys)

    outcomes = [f"{name}-{file_name(column)}" for column in settings_by_outcome(keys)]
    refuse_clashes(path for each in (name, *outcomes) for path in report_files(each, options.out))

    print("Fitting the models...", file=sys.stderr)
    with TemporaryDirectory() as spare:
        keep_caches_in(Path(spare))
        gc.set_threshold(WHILE_FITTING)
        with importing():
            from bayesbrief.api import Decision, compare

        result = compare(options.file, name, **keys)
        print(result, flush=True)
        for each in (*result.outcomes.values(), result) if isinstance(result, Decision) else [result]:
            page = each.document.html_in_folder(each.typed.name, has_index=False)
            publish_report(each.typed, each.document.pdf, page, {}, options.out)
    print(report_files(name, options.out)[0])
    return 0


def _name(file: str, keys: RawSettings) -> str:
    """Ends in a hash, so that only a rerun of the same comparison replaces a report."""
    parts = (
        Path(file).stem,
        keys.get("outcome", "outcomes"),
        "by",
        keys.get("group") or keys.get("predictor") or "itself",
    )
    readable = file_name("-".join(str(part)[:28] for part in parts)).replace(" ", "_")
    comparison = without_passwords(repr((Path(file).resolve(), sorted(keys.items()))))
    return f"{readable}-{hashlib.sha256(comparison.encode()).hexdigest()[:6]}"
