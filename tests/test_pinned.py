"""Whole results, pinned. After a deliberate change, run `python tests/pinned_cases.py` and read the diff."""

import pytest
from pinned_cases import CASES, PINNED, digest


@pytest.mark.parametrize("name", CASES)
def test_the_numbers_and_page_one_are_as_pinned(name):
    assert digest(name) == (PINNED / f"{name}.txt").read_text()


def test_no_pin_is_left_over():
    assert {path.stem for path in PINNED.iterdir()} == set(CASES)
