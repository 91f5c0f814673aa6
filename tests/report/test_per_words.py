import numpy as np
import pytest
from support import analysed, two_groups


@pytest.mark.parametrize(
    ("column", "rate", "quoted", "asked"),
    [
        ("hours", 0.0004, "4.80 per 10,000 hours against 4.00", "per hour"),
        ("service", 0.02, "2.40 per 100 units of “service” against 2.00", "per unit of “service”"),
        ("policies", 3, "3.60 per policy against 3.00", "per policy"),
    ],
)
def test_a_rate_is_quoted_per_enough_units_to_be_read(column, rate, quoted, asked):
    frame = two_groups([2000], [2400], **{column: np.full(2, 2000 / rate)})
    result = analysed(frame, kind="count", per=column)
    assert quoted in result.headline and asked in result.results["question"]
