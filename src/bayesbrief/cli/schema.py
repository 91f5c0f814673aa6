"""`bayesbrief schema`."""

import json
from argparse import Namespace

from bayesbrief.config import project
from bayesbrief.results import analysis


def main(options: Namespace) -> int:
    schema = analysis.json_schema() if options.results else project.json_schema()
    print(json.dumps(schema, indent=2))
    return 0
