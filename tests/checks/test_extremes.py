import numpy as np
import pytest
from scipy import stats
from support import analysed, first, html_of, prepared, two_groups, with_typo

from bayesbrief.report.words.findings import message


def test_a_value_that_is_left_out_is_counted_as_dropped():
    ordinary = stats.lognorm.ppf((np.arange(200) + 0.5) / 200, 1)
    result = analysed(two_groups(ordinary, np.append(ordinary, 1e5)))
    assert result.results["rows"] == {
        "read": 401,
        "used": 400,
        "observations": 400,
        "dropped": [{"reason": "an absurd value", "n": 1, "cause": "absurd", "column": None}],
    }
    assert "none dropped" not in html_of(result)


def test_a_few_wild_values_are_named_and_left_out(rng):
    ordinary = rng.normal(50, 10, (2, 40))
    ready = prepared(two_groups(ordinary[0], np.append(ordinary[1], [1.7e12, 1.8e12])))[0]
    assert np.array_equal(ready.setup.sample.y, ordinary.ravel())
    assert sorted(message(alarm)[:6] for alarm in ready.findings) == ["Row 81", "Row 82"]
    assert len(prepared(two_groups(ordinary[0], np.append(ordinary[1], [5e4, 6e4])))[0].setup.sample.y) == 82


@pytest.mark.parametrize("value", [1e6, -999, 52_000])
def test_one_absurd_value_is_named_and_moves_nothing(rng, value):
    clean = two_groups(rng.normal(50, 5, 30), rng.normal(54, 5, 30))
    expected, results = first(clean), analysed(with_typo(clean, value)).results
    found = results["comparisons"][0]
    assert [found[key] for key in ("verdict", "rope", "hdi")] == [expected[key] for key in ("verdict", "rope", "hdi")]
    assert [alarm["message"].split(" holds ")[0] for alarm in results["alarms"]] == ["Row 61"]
