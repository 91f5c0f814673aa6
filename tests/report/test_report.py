import csv
import io
import re
from datetime import date
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader
from support import SMART_DRUG, analysed, counts, pdf_pages, two_groups

from bayesbrief import InputError
from bayesbrief.config.project import ReportStyle
from bayesbrief.report.brief import render_brief
from bayesbrief.report.overview import render_index, summary_csv
from bayesbrief.results.failure import Failure
from bayesbrief.results.finding import Finding

SCRIPT, FORMULA = "<script>document.title='ran'</script> $5_$ {b} {{7*7}} " + "very long " * 12, "=1+1 対照群"


@pytest.fixture(scope="module")
def smart_drug():
    return analysed(
        **SMART_DRUG, question="Does the drug raise IQ?", rope=1, better="higher", data_note="From a trial."
    )


@pytest.fixture(scope="module")
def awkward():
    y = np.random.default_rng(1).normal(size=40) + np.repeat([0, 2], 20)
    frame = pd.DataFrame({"group": [SCRIPT] * 20 + [FORMULA] * 20, "y": y})
    return analysed(
        frame, baseline=SCRIPT.strip(), unit="$5_$", data_note='<img src="x" onerror="document.title=\'ran\'">'
    )


def pages(result):
    return pdf_pages(io.BytesIO(result.brief.document.pdf))


def test_page_one_stands_alone(smart_drug):
    page = pages(smart_drug)[0]
    expected = [
        "Does the drug raise IQ?",
        smart_drug.headline,
        "Is there a difference?",
        "Is it big enough to matter?",
        "How sure are we?",
    ]
    for text in (
        *expected,
        "Collect more",
        "Too small to matter",
        "From a trial.",
        "rests on 89 observations",
        "Page 1 of",
    ):
        assert text in page
    assert not re.search(r"[\u0370-\u03ff]|HDI|ROPE|LOO|Bayes|significan|100%|rows|read as|The data run to", page)


def test_the_rest_can_be_audited(smart_drug):
    pdf, text = smart_drug.brief.document.pdf, " ".join(pages(smart_drug))
    sections = [item.title for item in PdfReader(io.BytesIO(pdf)).outline[1] if not isinstance(item, list)]
    assert sections[-5:] == [
        "How the explanations compare",
        "Would the answer change?",
        "Does the model fit?",
        "Appendix for the statistician",
        "Glossary",
    ]
    results = smart_drug.results
    for fact in (
        results["data"]["sha256"],
        "p = 0.11",
        "Seed 1",
        f"pymc {results['versions']['pymc']}",
        "Glossary",
        "6.02",
    ):
        assert fact in text
    assert all(f"{-model['elpd_loo']:.1f}" in text for model in results["models"])
    assert len(pdf) < 1_000_000 and len(pages(smart_drug)[-1]) > 200


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_a_busy_page_one_is_still_one_page(paper):
    frame = counts(*[(30 + i, 200) for i in range(8)])
    frame = pd.concat([frame, frame.assign(group=frame.group + "2", y=frame.y + 30)[:4]])
    result = analysed(
        frame, trials="n", better="higher", data_note="A note of the usual length. " * 6, report={"paper": paper}
    )
    assert "The answer rests on" in pages(result)[0] and pages(result)[1].startswith("A closer look")
    width = PdfReader(io.BytesIO(result.brief.document.pdf)).pages[0].mediabox.width
    assert width == pytest.approx({"A4": 595.3, "Letter": 612}[paper], abs=0.1)


def test_page_one_is_set_smaller_only_when_it_would_overflow(smart_drug):
    settings = smart_drug.typed.settings.model_copy(update={"data_note": "A note that goes on and on. " * 70 + "End."})
    document = render_brief(smart_drug.typed.changed(settings=settings), ReportStyle()).document
    first, second, *_ = pdf_pages(io.BytesIO(document.pdf))
    assert "End." in first and "The answer rests on" in first and second.startswith("How the explanations compare")
    assert ".page-one h1" in document.html and ".page-one h1" not in smart_drug.brief.document.html


def test_a_withheld_report_shows_no_estimate_on_page_one(rng):
    frame = two_groups(rng.normal(size=20), rng.normal(2, 1, 20))
    result = analysed(pd.concat([frame, frame]))
    assert "Do not act" in pages(result)[0] and "Best estimate" not in pages(result)[0]


def test_labels_stay_text(awkward):
    page = pages(awkward)[0]
    assert "<script>" in page and "$5_$ {b}" in page and "=1+1" in page
    assert "<script>" not in awkward.brief.document.html and "<img" not in awkward.brief.document.html
    assert "=1+1" in "".join(ElementTree.fromstring(awkward.brief.figures["data"].svg).itertext())
    (row,) = csv.DictReader(io.StringIO(summary_csv([awkward.typed]).decode("utf-8-sig")))
    assert row["group"] == f"'{FORMULA}" and float(row["estimate"]) == awkward.results["comparisons"][0]["estimate"]


def test_templates_and_logo_can_be_replaced(smart_drug, tmp_path):
    (tmp_path / "glossary.html").write_text("<p>Our own words for {{ results.name }}.</p>")
    (tmp_path / "base.html").write_text(
        '{% extends "default/base.html" %}{% block masthead %}{{ super() }}Confidential{% endblock %}'
    )
    (tmp_path / "logo.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle r="9"/></svg>'
    )
    document = render_brief(
        smart_drug.typed, ReportStyle(templates=tmp_path, logo=tmp_path / "logo.svg", organisation="Acme")
    ).document
    text = " ".join(pdf_pages(io.BytesIO(document.pdf)))
    assert "Our own words for analysis." in text and "Confidential" in text and 'alt="Acme logo"' in document.html


def test_a_template_may_read_results_as_it_would_the_json(smart_drug, tmp_path):
    (tmp_path / "report.html").write_text(
        "{{ results['name'] }} {{ 'ci95' in results.classical }} {{ 'wbic' in results.models[0] }} "
        "{{ results.models[0].get('wbic') }} {{ settings.prior['from'] }} {{ settings.seed }} {{ voice.design }}"
    )
    page = render_brief(smart_drug.typed, ReportStyle(templates=tmp_path)).document.html
    assert page == "analysis True False None None 1 groups"


def test_rendering_reads_no_outside_file(smart_drug, tmp_path):
    (tmp_path / "private.css").write_text("p { color: red }")
    (tmp_path / "glossary.html").write_text(f'<link rel="stylesheet" href="{(tmp_path / "private.css").as_uri()}">')
    with pytest.raises(InputError, match="outside file"):
        render_brief(smart_drug.typed, ReportStyle(templates=tmp_path))


def test_the_index_puts_problems_first(smart_drug):
    failed = Failure(name="zzz", error="zzz: no such file", produced="2026-01-02")
    warned = smart_drug.typed.changed(name="yyy", alarms=[Finding(code="old_data", message="Old.")])
    (page,) = pdf_pages(io.BytesIO(render_index([smart_drug.typed, warned, failed], ReportStyle(), date.today()).pdf))
    assert page.index("zzz") < page.index("yyy") < page.index("analysis ·") and "2 Needs fixing" in page
