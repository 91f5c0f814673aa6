"""reports/ as a site: one page of each kind, published by the workflow's jobs and then moved out of the study."""

import contextlib
import html
import io
import json
import os
import re
import shutil
import subprocess
from datetime import date
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

import matplotlib
import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader
from support import few_draws, pdf_page_one

from bayesbrief.config.project import ReportStyle, check_project
from bayesbrief.publish.notices import failure_record
from bayesbrief.publish.reports import read_published
from bayesbrief.report.brief import render_brief
from bayesbrief.report.experiment import render_decision
from bayesbrief.report.figures.canvas import STYLE, Canvas, row_labels, x_axis
from bayesbrief.report.navigation import with_anchors, with_terms_linked
from bayesbrief.report.overview import render_index
from bayesbrief.results.changes import Changes, RowChanges
from bayesbrief.results.failure import Failure
from bayesbrief.sources.locate import hash_files
from bayesbrief.workflow import fitting, reporting

TODAY = date(2026, 5, 4)
SCRIPT = "<script>document.title='ran'</script> <!--screen--> <a href='x'>" + " very long" * 6
ANALYSES = {
    "a slope": {"outcome": "y", "predictor": "x"},
    "labels": {"outcome": "y", "group": "arm", "by": "side", "labels": {"old": SCRIPT, "new": "DIC"}},
    "choice": {"outcome": "y", "models": {"line": {"formula": "y ~ x"}, "flat": {"formula": "y ~ 1"}}},
    "launch": {
        "group": "arm",
        "baseline": "old",
        "outcomes": {
            "bought": {"role": "primary", "better": "higher", "rope": "2 points"},
            "left": {"role": "guardrail", "better": "lower", "rope": "5 points"},
        },
    },
    "broken": {"outcome": "bought", "group": "arm"},
}
PAGES = (*ANALYSES, "launch-bought", "launch-left", "index")


@pytest.fixture(scope="module")
@few_draws()
def site(tmp_path_factory):
    rng, study = np.random.default_rng(5), tmp_path_factory.mktemp("study")
    x, is_new = rng.uniform(0, 4, 120).round(2), np.arange(120) % 2
    columns = {"x": x, "y": (2 * x + rng.normal(size=120)).round(2), "arm": np.where(is_new, "new", "old")}
    columns |= {"bought": rng.binomial(1, 0.2 + 0.5 * is_new), "left": rng.binomial(1, 0.3, 120)}
    with contextlib.chdir(study):
        pd.DataFrame(columns | {"side": rng.choice(["north", "south"], 120)}).to_csv("d.csv", index=False)
        project = check_project({"analyses": {name: keys | {"data": "d.csv"} for name, keys in ANALYSES.items()}})
        assert not project.errors
        files, fits = [Path("d.csv")], {name: f"results/{name}/fit.json" for name in project.analyses}
        for name, analysis in project.analyses.items():
            prepared, data = fitting.load(name, analysis, files, hash_files(files))
            fitting.fit_all(prepared, data, analysis, [], None, Path(fits[name]))
            if not project.experiment_of(name):
                reporting.report(name, Path(fits.pop(name)), analysis, project.style, TODAY, Path("copy.pdf"))
        assert not reporting.report_experiment("launch", project, fits, {}, TODAY, "copy.pdf")
        reporting.index(project, {"broken": failure_record("broken", "The file is empty.", TODAY)}, [], TODAY)
    return Path(shutil.move(study / "reports", tmp_path_factory.mktemp("server")))


def stored(site, name):
    with contextlib.chdir(site.parent):
        return read_published(name)


class Links(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.targets, self.ids = [], []
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        self.targets += [attributes["href"]] if tag == "a" else []
        self.ids += [attributes["id"]] if "id" in attributes else []


def dead_links(page, files=()):
    links = Links(page)
    assert len(links.ids) == len(set(links.ids))
    alive = {*files, *(f"#{name}" for name in links.ids)}
    return [target for target in links.targets if unquote(target) not in alive or urlsplit(target).scheme]


def test_every_link_leads_somewhere_and_every_file_is_linked(site):
    files = {path.relative_to(site).as_posix() for path in site.rglob("*") if path.is_file()}
    linked = set()
    for name in PAGES:
        page = (site / f"{name}.html").read_text()
        targets = set(map(unquote, Links(page).targets))
        assert not dead_links(page, files) and (name == "index" or {"index.html", "#contents"} <= targets)
        linked |= targets
    assert files <= linked and "figures/a slope/data.svg" in files
    assert "launch.html" in Links((site / "launch-left.html").read_text()).targets
    assert "history/broken/0001_2026-05-04/report.pdf" in (site / "broken.html").read_text()


def test_a_page_that_stands_alone_has_no_dead_link(site, tmp_path):
    outcomes = {name: stored(site, name) for name in ("launch-bought", "launch-left")}
    decision = render_decision(stored(site, "launch"), outcomes, ReportStyle())
    assert not dead_links(decision.html) and "launch-left.html" in dead_links(decision.page)
    (tmp_path / "glossary.html").write_text('<p>See <a href="https://example.org/terms">ours</a>.</p>')
    own = render_brief(outcomes["launch-left"], ReportStyle(templates=tmp_path)).document
    assert dead_links(own.html) == ["https://example.org/terms"]


def test_the_contents_and_glossary_cover_the_report(site):
    page = (site / "a slope.html").read_text()
    contents = Links(re.search(r'<nav class="contents".*?</nav>', page, re.S)[0]).targets
    assert contents == ["#top", *(f"#{name}" for name in re.findall(r'<h[23][^>]* id="([^"]+)"', page))]
    assert "#priors" in contents
    for name in ("a slope", "choice"):
        page = (site / f"{name}.html").read_text()
        for term, spelt in {"LOO": "Leave-one-out", "WAIC": "Widely applicable", "DIC": "Deviance information"}.items():
            assert f'href="#term-{term.lower()}"' in page and f"<b>{term}.</b> {spelt}" in page


def test_only_our_own_prose_is_linked():
    entries = "".join(f'<p id="{term}" data-terms="{term}">…</p>' for term in ("LOO", "DIC", "nu", "ROPE"))
    prose = "<h3>LOO</h3><p>A look at “LOO”, DIC, a number, LOO, LOO, nu.</p><h2>Next</h2><p>LOO</p>"
    page = with_terms_linked(prose + entries, ["Patients with DIC"])
    assert Links(page).targets == ["#LOO", "#nu", "#LOO"] and "<h3>LOO</h3><p>A look at “LOO”" in page
    assert Links(page).ids == ["LOO", "DIC", "nu"]


def test_headings_get_distinct_anchors_in_any_script():
    page, headings = with_anchors('<h2>対照</h2><h3>群</h3><h3>A &lt;b&gt;</h3><p id="a-b">')
    assert [each.anchor for each in headings] == ["section", "section-2", "a-b-2"] and "<b>" not in page
    assert headings[-1].text == "A &lt;b&gt;"


def tags_of(element):
    yield element
    for child in element.get("/K", []):
        if isinstance(child := child.get_object(), dict):
            yield from tags_of(child)


@pytest.mark.parametrize("name", PAGES)
def test_a_pdf_is_tagged_and_links_only_to_itself(site, name):
    pdf = PdfReader(site / f"{name}.pdf")
    tags = list(tags_of(pdf.root_object["/StructTreeRoot"]))
    assert pdf.root_object["/MarkInfo"]["/Marked"] and pdf.outline and "/H1" in {tag.get("/S") for tag in tags}
    alts = [tag.get("/Alt") for tag in tags if tag.get("/S") == "/Figure"]
    assert all(alts) and len(alts) >= len(list(site.glob(f"figures/{name}/*.svg")))
    links = [link.get_object() for page in pdf.pages for link in page.get("/Annots", [])]
    assert all("/A" not in link and link["/Dest"] in pdf.named_destinations for link in links)


def test_a_figure_says_what_it_finds(site):
    def alt(name, figure):
        return re.search("<title>(.*?)</title>", (site / f"figures/{name}/{figure}.svg").read_text())[1]

    assert re.search(r"favour a \w+ by more than 1,000 to 1", alt("a slope", "bayes_factor"))
    assert "favour no difference" in alt("labels", "bayes_factor") and "too weak" in alt("labels", "prior_width")
    assert "“x”, the errors follow a pattern" in alt("choice", "residuals_2")
    assert "pattern that" not in alt("choice", "residuals_1")


@matplotlib.rc_context(STYLE)
def test_crowded_labels_stay_distinct_and_apart():
    canvas = Canvas(2.8, 2.5, left=0.9)
    axes = canvas.panel()
    axes.set_xlim(0, 4e6)
    row_labels(axes, [f"Wholesale depot {number} of the north" for number in range(8)], 11)
    x_axis(axes, ticks={million * 1e6: f"{million * 10**6:,}" for million in range(5)})
    texts = re.findall(r"<text[^>]*>([^<]+)", canvas.picture("Depots.").svg)
    assert texts == [*(f"…{number}…" for number in range(8)), "0", "2,000,000", "4,000,000"]


def test_the_index_counts_and_groups_200_analyses(site):
    answered, still_open = stored(site, "a slope"), stored(site, "labels")
    rows = RowChanges(kept=1, added=1, removed=0)
    unchanged = {"is_new_dataset": False, "settings": [], "prior_moved": False, "verdicts_before": {}}
    moved = Changes(since="2026-01-01", data_changed=True, rows=rows, verdict_moved=True, **unchanged)
    kinds = {
        "open": [still_open] * 60,
        "answered": [answered] * 130,
        "changed": [answered.changed(changes=moved)] * 7,
        "fix": [Failure(name="", error="No such file.", produced="2026-01-02")] * 3,
    }
    published = [each.changed(name=f"{group}{n}") for group, own in kinds.items() for n, each in enumerate(own)]
    index = render_index(published, ReportStyle(), TODAY)
    groups = {
        Links(section).ids[0]: {link.removesuffix(".html") for link in Links(section).targets if ".html" in link}
        for section in index.page.split("<section")[1:]
    }
    assert list(groups) == ["fix", "changed", "answered", "open"]
    assert groups == {group: {f"{group}{n}" for n in range(len(own))} for group, own in kinds.items()}
    first = pdf_page_one(io.BytesIO(index.pdf))
    assert "200 analyses 3 Needs fixing 7 Changed 130 Answered 60 Still open" in first and "likely range" in first


MEASURE = """<meta charset=utf-8><script>
const seen = {};
function lightness(colour) { return colour.match(/[\\d.]+/g).slice(0, 3).reduce((sum, x) => sum + x / 765, 0); }
function measure(frame) {
  const page = frame.contentDocument, style = element => frame.contentWindow.getComputedStyle(element);
  const all = selector => [...page.querySelectorAll(selector)];
  const figures = all('figure svg').filter(svg => style(svg).display != 'none');
  const labels = figures.flatMap(svg => [...svg.querySelectorAll('text')].filter(text => text.textContent));
  const paper = text => [text.ownerSVGElement, all('main')[0]].map(each => style(each).backgroundColor)
    .find(colour => !colour.endsWith(', 0)') || !colour.startsWith('rgba'));
  const isCut = text => {
    const box = text.getBoundingClientRect(), svg = text.ownerSVGElement.getBoundingClientRect();
    return box.left < svg.left - 1 || box.right > svg.right + 1;
  };
  seen[frame.name] = {
    scrolling: all('html, .wide').filter(each => each.scrollWidth > each.clientWidth + 1).length,
    title: page.title,
    forced: frame.contentWindow.matchMedia('(forced-colors: active)').matches,
    requests: frame.contentWindow.performance.getEntriesByType('resource').length,
    figures: figures.length,
    paper: lightness(style(all('main')[0]).backgroundColor),
    cut: labels.filter(isCut).map(text => text.textContent),
    smallest: Math.min(99, ...labels.map(text =>
      parseFloat(style(text).fontSize) * Math.hypot(text.getScreenCTM().a, text.getScreenCTM().b))),
    faintest: Math.min(1, ...labels.map(text => Math.abs(lightness(style(text).fill) - lightness(paper(text))))),
  };
}
onload = () => {
  document.querySelectorAll('iframe').forEach(measure);
  document.body.textContent = JSON.stringify(seen);
};
</script>"""
THEMES = {"light": [], "dark": ["--blink-settings=preferredColorScheme=0"], "forced": ["--force-high-contrast"]}
QUIET = ("gpu", "quic", "background-networking", "component-update", "sync")


@pytest.mark.parametrize("theme", THEMES)
def test_in_a_real_browser_at_phone_width(site, theme, tmp_path):
    if not (browser := shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not installed")
    frame = '<iframe name="{}" style="width: 360px; height: 800px" srcdoc="{}"></iframe>'
    frames = (frame.format(name, html.escape((site / f"{name}.html").read_text())) for name in PAGES)
    (tmp_path / "page.html").write_text(MEASURE + "".join(frames))
    options = ["--headless", "--no-first-run", "--hide-scrollbars", *(f"--disable-{each}" for each in QUIET)]
    options += [f"--user-data-dir={tmp_path}/profile", *THEMES[theme]]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.append("--no-sandbox")
    command = [browser, *options, "--dump-dom", (tmp_path / "page.html").as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    pages = json.loads(html.unescape(re.search(r"<body>(.*)</body>", dom, re.S)[1]))
    for name in PAGES:
        seen = pages[name]
        assert (seen["scrolling"], seen["requests"], seen["cut"]) == (0, 0, []) and seen["title"] != "ran", name
        assert seen["figures"] == len(list(site.glob(f"figures/{name}/*.svg"))), name
        assert seen["smallest"] >= 10 and seen["faintest"] > 0.4, name
        assert seen["forced"] if theme == "forced" else (seen["paper"] < 0.2) == (theme == "dark"), name
