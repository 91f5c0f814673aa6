"""`bayesbrief compare`: one report, with no config and no history."""

import sys
from argparse import Namespace
from pathlib import Path

from bayesbrief.cli import COMPARE_OPTIONS
from bayesbrief.config.project import file_name
from bayesbrief.config.yaml_text import parse_yaml
from bayesbrief.publish.reports import publish_report, report_files


def main(options: Namespace) -> int:
    keys = {key: value for key in ("outcome", *COMPARE_OPTIONS) if (value := getattr(options, key)) is not None}
    for setting in options.set:
        keys |= parse_yaml(setting, "--set")
    # Long enough not to collide with a workflow's NAME or NAME-COLUMN in the same folder.
    role = options.group or options.predictor or "itself"
    name = file_name("-".join(part[:30] for part in (Path(options.file).stem, options.outcome, "by", role))).replace(
        " ", "_"
    )

    print("Fitting the models...", file=sys.stderr)
    from bayesbrief.api import compare

    result = compare(options.file, name, **keys)
    print(result, flush=True)
    document = result.brief.document
    publish_report(result.results, document.pdf, document.html, {}, options.out)
    print(report_files(name, options.out)[0])
    return 0
