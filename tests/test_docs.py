"""The docs' examples are real."""

import re
import shutil
import subprocess
import sys
from typing import get_args

import pytest
from support import DATA, ROOT, pdf_pages

from bayesbrief.config.alarm_codes import AlarmCode
from bayesbrief.config.analysis import Analysis
from bayesbrief.config.prior import Prior
from bayesbrief.config.project import check_project
from bayesbrief.config.read_options import ReadOptions
from bayesbrief.config.user_model import UserModel
from bayesbrief.config.yaml_text import parse_yaml

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *ROOT.glob("docs/*.md")]


def blocks(page, *languages):
    return re.findall(rf"```({'|'.join(languages)})\n(.*?)```", page.read_text(), re.S)


def test_every_config_example_is_valid():
    examples = [text for page in PAGES for _, text in blocks(page, "yaml") if "analyses:" in text]
    assert len(examples) > 5
    for text in examples:
        assert not check_project(parse_yaml(text, "example")).errors, text


@pytest.mark.parametrize(
    ("section", "page"),
    [(Analysis, "config"), (Prior, "config"), (UserModel, "own-models"), (ReadOptions, "data-files")],
)
def test_every_key_is_documented(section, page):
    text = (ROOT / f"docs/{page}.md").read_text()
    assert [name for name, field in section.model_fields.items() if f"`{field.alias or name}`" not in text] == []


def test_every_alarm_is_documented():
    text = (ROOT / "docs/reading-a-report.md").read_text()
    assert [code for code in get_args(AlarmCode.__value__) if f"`{code}`" not in text] == []


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    broken = []
    for page in PAGES:
        for link in re.findall(r'(?:\]\(|src=")([^)"]+)', page.read_text()):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page.name, link))
    assert broken == []


def test_the_tutorial_and_the_cron_line_run(tmp_path):
    shutil.copy(DATA / "darwin_maize.csv", tmp_path / "plants.csv")
    for language, text in blocks(ROOT / "docs/tutorial.md", "sh", "yaml", "python"):
        if language == "yaml":
            (tmp_path / "config.yaml").write_text(text)
        else:
            subprocess.run(
                [*(["sh", "-e"] if language == "sh" else [sys.executable]), "-c", text], cwd=tmp_path, check=True
            )
    (compared,) = tmp_path.glob("reports/plants-height-by-fertilisation-*.pdf")
    for pdf in (compared, "reports/plants.pdf", "plants.pdf"):
        assert "about 2.5" in pdf_pages(tmp_path / pdf)[0]

    ((_, line),) = blocks(ROOT / "docs/scheduling.md", "cron")
    command = line.split(maxsplit=5)[-1].replace("/opt/bayesbrief", str(ROOT)).replace("/srv/study", str(tmp_path))
    subprocess.run(command, shell=True, env={"PATH": "/usr/bin:/bin", "HOME": str(tmp_path)}, cwd="/", check=True)
    assert "up to date" in (tmp_path / "run.log").read_text()
