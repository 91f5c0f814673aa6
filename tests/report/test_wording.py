"""The words and numbers that sentences are made of."""

import pytest
from support import DATA, analysed

from bayesbrief.report.words import nouns, numbers


def test_the_tone():
    keys = {
        "outcome": "height",
        "group": "fertilisation",
        "baseline": "self",
        "outcome_name": "height",
        "unit": "inches",
    }
    results = analysed(DATA / "darwin_maize.csv", **keys).typed
    assert results.headline.startswith(
        "Height was typically about 2.5 inches higher for “crossed” than for “self”: an estimated 20.3 inches against"
    )


@pytest.mark.parametrize(
    ("interval", "text"),
    [
        ((1.512, 5.438), ["1.5", "5.4"]),
        ((15120, 54380), ["15,000", "54,000"]),
        ((0.0431, 1.7), ["0.04", "1.7"]),
        ((-1.2e-7, 3.31e-7), ["−0.00000012", "0.00000033"]),
        ((1e9 + 0.12, 1e9 + 0.53), ["1,000,000,000.12", "1,000,000,000.53"]),
    ],
)
def test_digits_match_the_uncertainty(interval, text):
    assert [numbers.fixed(end, numbers.decimals_for(interval)) for end in interval] == text


@pytest.mark.parametrize(
    ("column", "one", "several"),
    [
        ("school_id", "school", "schools"),
        ("PatientID", "patient", "patients"),
        ("class", "class", "classes"),
        ("county", "county", "counties"),
        ("sites", "site", "sites"),
        ("batch no", "batch", "batches"),
        ("person", "person", "people"),
        ("ID", "unit", "units"),
    ],
)
def test_a_column_of_clusters_is_said_as_a_noun(column, one, several):
    assert (nouns.noun(column), nouns.plural(column)) == (one, several)
