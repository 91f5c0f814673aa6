"""`bayesbrief init`: a first config, with guesses from a data file's columns."""

import json
from argparse import Namespace
from pathlib import Path

import numpy as np

from bayesbrief.config.project import file_name
from bayesbrief.config.read_options import ReadOptions
from bayesbrief.data.column_names import is_identifier_name
from bayesbrief.data.timeline import is_time_column
from bayesbrief.errors import InputError
from bayesbrief.sources.locate import find_files
from bayesbrief.sources.reading import Table, read_table

CONFIG = Path("config.yaml")
MOST_GROUPS_GUESSED = 12
TEMPLATE = """\
# `bayesbrief check` checks this file and the data; `bayesbrief run` writes reports/{name}.pdf.
report:
  title: Evidence briefs
  # organisation: Your organisation
  # logo: logo.png
  # paper: Letter

analyses:
  {key}: # becomes the report's file name
    data: {data}{columns}
    outcome: {outcome} # the column that holds the result
    group: {group} # the column that names each row's group
    # baseline: {baseline} # every difference is "other group minus baseline"
    # question: Does the change help?
    # data_note: How the data were collected.
    # unit: seconds
    # better: higher # or lower; without it the report recommends nothing
    # rope: 1 # the smallest difference that matters; for rates write "0.5 points" or "5% of baseline"
    # subject: id # if the same unit is measured more than once
    # order_by: date # shows how the evidence grew
"""


def main(options: Namespace) -> int:
    if CONFIG.exists():
        raise InputError(f"{CONFIG} already exists. Edit it, or move it away first.")
    name, values, columns = (
        "my_study",
        {"data": "data.csv", "outcome": "score", "group": "group", "baseline": "control"},
        "",
    )
    if options.file:
        files = find_files(options.file)
        table = read_table(files if Path(options.file).is_dir() else files[-1:], ReadOptions(allow_overlap=True), [])
        name = file_name(Path(options.file.removesuffix(".gz")).stem.replace(" ", "_"))
        values |= {"data": options.file} | _guess_roles(table)
        columns = f"\n    # Its columns: {', '.join(map(_quoted, table.columns))}"
    quoted = {key: _quoted(value) for key, value in values.items()}
    CONFIG.write_text(TEMPLATE.format(name=name, key=_quoted(name), columns=columns, **quoted), encoding="utf-8")
    print(
        f"Wrote {CONFIG}, comparing {quoted['outcome']} by {quoted['group']}. Check those, then run `bayesbrief run`."
    )
    return 0


def _guess_roles(table: Table) -> dict[str, str]:
    usable = [name for name in table.columns if not is_identifier_name(name) and not is_time_column(table, name)]
    distinct = {name: np.count_nonzero(np.unique(table.hashes(name, "data"))) for name in usable}
    groups = sorted((name for name in usable if 2 <= distinct[name] <= MOST_GROUPS_GUESSED), key=table.is_numeric)
    guess = {"group": groups[0], "baseline": table.labels(groups[0], "group").categories[0]} if groups else {}
    outcomes = [name for name in usable if name not in groups[:1] and (table.is_numeric(name) or distinct[name] == 2)]
    outcomes = [name for name in outcomes if not name.startswith("(column ")] or outcomes  # often a note at the side
    return guess | ({"outcome": max(reversed(outcomes), key=table.is_numeric)} if outcomes else {})


def _quoted(text: str) -> str:
    is_plain = text.replace("_", "").replace(".", "").replace("/", "").isalnum() and text.lower() != "null"
    return text if is_plain else json.dumps(text, ensure_ascii=False)
