"""`bayesbrief schema`."""

import json
from argparse import Namespace

from bayesbrief.config.project import json_schema


def main(options: Namespace) -> int:
    print(json.dumps(json_schema(), indent=2))
    return 0
