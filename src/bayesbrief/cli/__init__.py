"""The `bayesbrief` command. Each subcommand imports what it needs, so that --help is instant."""

import argparse
import io
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from bayesbrief.errors import InputError

EXIT_CODES = "exit status: 0 success, 1 a problem with the config, the data or a job, 2 a mistake in the command line"
COMPARE_OPTIONS = {
    "group": "column that names each row's group",
    "baseline": "group that the others are compared with",
    "rope": 'smallest difference that matters: 1, "[-1, 2]", "5%% of baseline" or, for rates, "0.5 points"',
    "better": "higher or lower",
    "unit": "the outcome's unit, in the plural",
    "question": "the question, in the reader's words",
    "subject": "column that identifies the unit measured, for pairs or repeated rows",
    "trials": "column of totals, when the outcome counts events",
    "predictor": "numeric column, in place of --group",
    "target": "value that one sample is compared with, in place of --group",
    "query": "one SQL SELECT, over the file as the table `data`, or in --database",
    "database": "SQLAlchemy URL, in place of the file; ${NAME} in it reads the environment",
}
_SHARED = "rope", "better", "unit", "baseline", "subject", "trials", "query", "database"
PLAN_OPTIONS = {key: COMPARE_OPTIONS[key] for key in _SHARED} | {
    "goal": "better (default), or no_worse to rule out harm beyond the rope",
    "outcome": "the pilot's column that holds the result",
    "group": "the pilot's column of groups, if it has any",
}


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a scheduler's ASCII locale must not fail a run
    parser = _parser()
    options, passed_on = parser.parse_known_args(arguments)
    if passed_on and options.command != "run":
        parser.error(f"unrecognized arguments: {' '.join(passed_on)}")
    options.passed_on = passed_on
    try:
        return import_module(f"bayesbrief.cli.{options.command}").main(options)
    except (InputError, OSError) as error:
        print(f"bayesbrief: {error!s}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "bayesbrief",
        description="Bayesian model comparison, from a data file to a one-page verdict.",
        epilog=EXIT_CODES,
    )
    parser.add_argument("--version", action="version", version=f"bayesbrief {version('bayesbrief')}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, epilog: str = EXIT_CODES) -> argparse.ArgumentParser:
        return commands.add_parser(
            name, help=summary, description=f"{summary.capitalize()}.", epilog=epilog, allow_abbrev=False
        )

    compare = command("compare", "report on one file, with no config")
    compare.add_argument("file", nargs="?", help="CSV, Excel, Parquet, SPSS, Stata or other data file")
    compare.add_argument("--outcome", help="column that holds the result; for several, use --set 'outcomes: {...}'")
    for key, summary in COMPARE_OPTIONS.items():
        compare.add_argument(f"--{key}", help=summary)
    _add_set(compare)
    compare.add_argument("--out", type=Path, default=Path("reports"), help="folder for the report (default: reports)")

    _add_plan_options(command("plan", "work out how many rows a study needs, before it has any"))

    init = command("init", "write a commented config.yaml")
    init.add_argument("file", nargs="?", help="data file whose columns fill in the config")
    check = command("check", "check the config and the data, without fitting")
    run = command(
        "run", "bring every report up to date", f"Other options go to Snakemake, such as --cores 8. {EXIT_CODES}"
    )
    for each in (check, run):
        each.add_argument("-d", "--directory", type=Path, default=Path(), help="folder that holds config.yaml")
    schema = command("schema", "print the JSON Schema of config.yaml, for editors")
    schema.add_argument("--results", action="store_true", help="print that of reports/NAME.json instead")
    return parser


def _add_set(command: argparse.ArgumentParser) -> None:
    summary = "any other config key, in YAML; may be repeated"
    command.add_argument("--set", action="append", default=[], metavar="'KEY: VALUE'", help=summary)


def _add_plan_options(plan: argparse.ArgumentParser) -> None:
    plan.add_argument("file", nargs="?", help="pilot: earlier data like those to come, in place of --rate or --sd")
    plan.add_argument("--rate", type=_rate, help="the baseline's rate of a yes-or-no outcome: 0.12 or 12%%")
    plan.add_argument("--mean", type=_number, help="the baseline's mean of a measurement")
    plan.add_argument("--sd", type=_positive, help="the standard deviation of its single values")
    plan.add_argument("--effect", help="a further true difference to plan for, written like the rope, with a sign")
    plan.add_argument("--arms", type=int, help="number of equal groups, with the baseline (default: 2, or the pilot's)")
    plan.add_argument("--per-day", type=_positive, help="rows a day over all arms (default: a dated pilot's)")
    for key, summary in PLAN_OPTIONS.items():
        plan.add_argument(f"--{key}", help=summary)
    _add_set(plan)
    summary = "file for the curve: .png, .svg or .pdf (default: %(default)s)"
    plan.add_argument("--out", type=Path, default=Path("bayesbrief-plan.png"), help=summary)


def _number(text: str, low: float = -1e100, high: float = 1e100, wanted: str = "a number, such as 52.5") -> float:
    with suppress(ValueError):
        if low < (value := float(text)) < high:
            return value
    raise argparse.ArgumentTypeError(f"must be {wanted}")


def _positive(text: str) -> float:
    return _number(text, low=1e-100, wanted="a number above 0, such as 2500")


def _rate(text: str) -> float:
    whole = 100 if text.endswith("%") else 1
    return _number(text.removesuffix("%"), 1e-100, whole, "between 0 and 1, as in 0.12 or 12%") / whole
