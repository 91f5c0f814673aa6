import io

import pypdf
import pytest

from bayesbrief.report.layout_engine import labels_set_whole, weasyprint


def pdf_of(attributes):
    svg = f'<svg width="400" height="40"><text y="20" {attributes}>Label</text></svg>'
    with labels_set_whole():
        return weasyprint.HTML(string=svg).write_pdf(uncompressed_pdf=True)


def shift_of(pdf):
    """How far left of its anchor the label is moved."""
    operations = pypdf.PdfReader(io.BytesIO(pdf)).pages[0].get_contents().operations
    last_matrix = [operands for operands, operator in operations if operator == b"cm"][-1]
    return -float(last_matrix[4])


def test_a_label_is_set_in_one_piece_unless_its_letters_are_placed():
    assert pdf_of('x="200"').count(b" Tm") == 1
    assert pdf_of('x="200 220"').count(b" Tm") == len("Label")


def test_a_label_keeps_its_anchor():
    middle, end = (shift_of(pdf_of(f'x="200" text-anchor="{anchor}"')) for anchor in ("middle", "end"))
    assert end == pytest.approx(2 * middle) and 25 < end < 60
