"""`bayesbrief plan`: how large a study must be, before it has any data."""

from argparse import Namespace
from pathlib import Path
from tempfile import TemporaryDirectory

from bayesbrief.cli import PLAN_OPTIONS
from bayesbrief.cli.settings import settings_from
from bayesbrief.errors import InputError
from bayesbrief.publish.atomic import write_atomically
from bayesbrief.workflow.caches import keep_caches_in

FORMATS = ("png", "svg", "pdf")


def main(options: Namespace) -> int:
    settings, file_format = settings_from(options, PLAN_OPTIONS), options.out.suffix.lower().removeprefix(".")
    if file_format not in FORMATS:
        raise InputError(f"--out is '{options.out}'. Name a file that ends in .png, .svg or .pdf.")
    with TemporaryDirectory() as spare:
        keep_caches_in(Path(spare))
        from bayesbrief.planning.request import Request
        from bayesbrief.report.planning import plan_curve, plan_text

        known = {name: getattr(options, name) for name in ("file", "rate", "mean", "sd", "effect", "arms", "per_day")}
        plan = Request(settings, **known).plan()
        print(plan_text(plan), flush=True)
        if plan.sizes:
            write_atomically(options.out, plan_curve(plan, file_format))
            print(f"\nThe curve is in {options.out}")
    return 0
