"""Shortcuts shared by the tests."""

import io
import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
import pytest
import yaml

from bayesbrief.config.analysis import Analysis
from bayesbrief.config.messages import validate
from bayesbrief.errors import InputError
from bayesbrief.evidence.comparison import Comparison
from bayesbrief.evidence.model_table import model_table
from bayesbrief.inference.engine import Engine
from bayesbrief.inference.importance import QUICK
from bayesbrief.inference.posterior import SCORES, Posterior
from bayesbrief.report.words.findings import message
from bayesbrief.results.fit import Weighed
from bayesbrief.sources.reading import read_table, table_from_frame
from bayesbrief.stages.fit import fit_analysis
from bayesbrief.stages.load import describe_data
from bayesbrief.stages.prepare import prepare

ROOT = Path(__file__).parents[1]
DATA = ROOT / "data"
SHARED = ROOT.parent / "shared"
SMART_DRUG = {"data": DATA / "smart_drug.csv", "outcome": "iq", "group": "group", "baseline": "ctrl"}
TODAY = date.today().isoformat()


def shared(path):
    if not (SHARED / path).exists():
        pytest.skip(f"../shared/{path} is absent")
    return SHARED / path


def two_groups(first, second, **columns):
    return pd.DataFrame({"group": ["A"] * len(first) + ["B"] * len(second), "y": np.append(first, second), **columns})


def counts(*groups):
    """From (events, trials) per group."""
    events, trials = zip(*groups, strict=True)
    return pd.DataFrame({"group": list("ABCDEFGH"[: len(groups)]), "y": events, "n": trials})


def with_defaults(keys):
    if {"outcome", "models"} <= keys.keys():  # written in full, perhaps with nothing to contrast
        return keys
    compares = {"group", "group_columns", "predictor", "target", "before"} & keys.keys()
    return ({} if "group_columns" in keys else {"outcome": "y"}) | ({} if compares else {"group": "group"}) | keys


def prepared(data, earlier=None, **keys):
    analysis = validate(Analysis, with_defaults(keys) | {"data": "data"})
    is_frame = isinstance(data, pd.DataFrame)
    table = table_from_frame(data, analysis.read) if is_frame else read_table([data], analysis.read, analysis.columns)
    return prepare(table, analysis, earlier), analysis


def fitted(data, **keys):
    ready, analysis = prepared(data, **keys)
    return Comparison.fit(ready.setup, Engine(analysis.seed))


def fit_record(data, **keys):
    ready, analysis = prepared(data, **keys)
    return fit_analysis(ready, describe_data(ready, ["d.csv"], "", "2026-01-01"), analysis).record, analysis


def weighed(low, high, factor):
    """A Normal posterior with that 95% interval, and a Bayes factor."""
    posterior = Posterior((low + high) / 2 + SCORES * (high - low) / (2 * 1.959964))
    return Weighed(posterior=posterior.stored(), log_bf10=np.log(factor), cautious_log_bf10=None)


def log_mls(comparison):
    return np.array([member.fit.log_ml for member in comparison.ensemble.members])


def table(comparison, *extra):
    return [row.model_dump() for row in model_table(comparison.ensemble, extra, Engine()).rows]


def difference(comparison):
    return Posterior.from_stored(comparison.evidence().main.posterior)


def analysed(data, **keys):
    from bayesbrief import compare

    return compare(data, **with_defaults(keys))


def first(data, **keys):
    return analysed(data, **keys).results["comparisons"][0]


def alarms(data, **keys):
    """The findings about the data, by code and with their sentences."""
    return {each.code: each.changed(message=message(each)) for each in prepared(data, **keys)[0].findings}


def withholds(data, **keys):
    return [code for code, alarm in alarms(data, **keys).items() if alarm.effect == "withhold"]


def advice(text):
    """The settings that a message spells out, in order."""
    return [yaml.safe_load(setting) for setting in re.findall(r"`(\w+: [^`]+)`", text)]


def classical(comparison):
    return comparison.setup.family.classical(comparison.setup).model_dump()


def clustered(rng, units=10, rows=8):
    unit = np.repeat(np.arange(2 * units), rows)
    return unit, (rng.normal(0, 2, 2 * units)[unit] + rng.normal(size=len(unit))).reshape(2, -1)


def with_typo(frame, value=1e7):
    return pd.concat([frame, pd.DataFrame({"group": ["A"], "y": [value]})], ignore_index=True)


def refusal(frame, **keys):
    with pytest.raises(InputError) as caught:
        prepared(frame, **keys)
    return str(caught.value)


def codes(entries):
    return [each["code"] for each in entries]


class Study:
    """A user's folder, and the real workflow run in it."""

    def __init__(self, folder):
        self.folder = folder

    def configure(self, analyses, **sections):
        plain = json.loads(json.dumps({"analyses": analyses, **sections}, default=str))
        (self.folder / "config.yaml").write_text(yaml.safe_dump(plain))

    def save(self, name, frame):
        (self.folder / name).parent.mkdir(exist_ok=True)
        frame.to_csv(self.folder / name, index=False)

    def command(self, *options):
        return [sys.executable, "-m", "snakemake", *options, "--cores", "8", "--directory", str(self.folder)]

    def start(self, *options, **popen):
        environment = {key: value for key, value in os.environ.items() if not key.startswith("PYTEST")}
        output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen(self.command(*options), cwd=ROOT, env=environment, **output, **popen)

    def run(self, *options, expect=0, **popen):
        with self.start(*options, **popen) as process:
            output, _ = process.communicate(timeout=900)
        assert process.returncode == expect, output
        return output

    def results(self, name):
        return json.loads((self.folder / f"reports/{name}.json").read_text(), parse_constant=pytest.fail)

    def history(self, name):
        return sorted((self.folder / "history" / name).glob("0*"))


def work_done(output):
    """The analyses that a run fitted, and those that it reported."""
    lines = output.splitlines()
    fits = {line.removeprefix("Fitting ") for line in lines if line.startswith("Fitting ")}
    return fits, {Path(line.removeprefix("Wrote ")).stem for line in lines if line.startswith("Wrote ")}


def pdf_pages(source, first=None):
    """The text of every page, or of the first few, since extracting it is slow."""
    from pypdf import PdfReader

    return [" ".join(page.extract_text().split()) for page in PdfReader(source).pages[:first]]


def pdf_page_one(source):
    return pdf_pages(source, 1)[0]


def unprinted():
    """A context in which a report gets its page and figures, but not its PDF, which takes twice as long."""
    return mock.patch("bayesbrief.report.pages.weasyprint.HTML")


def html_of(result):
    with unprinted():
        return result.document.html


def printed_page_one(result):
    """Its text, from a PDF without the later pages. It must fit on one sheet."""
    from bayesbrief.report.pages import END_OF_PAGE_ONE, weasyprint

    whole, end = weasyprint.HTML, f'<div id="{END_OF_PAGE_ONE}"></div>'

    def cut_short(string, **options):
        return whole(string=string[: string.index(end) + len(end)], **options)

    with mock.patch.object(weasyprint, "HTML", cut_short):
        (page,) = pdf_pages(io.BytesIO(result.document.pdf))
    return page


@contextmanager
def few_draws():
    """For whole analyses whose words or bookkeeping are tested, and not the accuracy of their numbers."""
    with mock.patch("bayesbrief.stages.fit.engine_for", lambda analysis: Engine(analysis.seed, effort=QUICK)):
        yield
