"""What every family must do in every design. A new family or design is tested here without an edit."""

from itertools import product

import pytest
from support import analysed, difference, few_draws, fitted, log_mls, pdf_pages, prepared, printed_page_one

from bayesbrief import InputError
from bayesbrief.calibration.tables import LAYOUTS
from bayesbrief.designs import DESIGNS
from bayesbrief.evidence.comparison import Comparison
from bayesbrief.families import FAMILIES
from bayesbrief.families.count import COUNT
from bayesbrief.inference.engine import Engine

PAIRS = [(family, design) for family, design in product(FAMILIES, DESIGNS) if design.relation in family.relations]
# All have their later pages drawn as HTML. These have them laid out too: every family, and every design.
PRINTED_WHOLE = [(family, design) for family, design in PAIRS if family is COUNT or design is DESIGNS[0]]
SHIFT = 0.8


@pytest.fixture(params=PAIRS, ids=lambda pair: f"{type(pair[0]).__name__}-{pair[1].name}")
def pair(request):
    return request.param


def study(family, design, rng, size):
    """A table with its settings, and its true difference."""
    layout = next(each for each in LAYOUTS.values() if each.relation == design.relation)
    trial = layout.draw(family, SHIFT, size, rng)
    return trial.frame, trial.keys, trial.truth


def with_sides_exchanged(frame, keys):
    if "baseline" in keys:
        return frame, keys | {"baseline": "B"}
    if "before" in keys:
        return frame, keys | {"outcome": keys["before"], "before": "y"}
    return frame.assign(x=-frame.x), keys


def test_it_recovers_a_simulated_truth(pair, rng):
    frame, keys, truth = study(*pair, rng, 1500)
    ready, _ = prepared(frame, **keys)
    comparison = Comparison.fit(ready.setup, Engine().quick)  # its error is a small part of a posterior SD
    assert (comparison.setup.design.name, ready.inferred.kind) == (pair[1].name, pair[0].name)
    posterior = difference(comparison)
    assert abs(posterior.median - truth) < 3 * posterior.normal_sd < abs(truth) / 2 and comparison.log_bf10 > 10


def test_weights_equal_repeated_rows_and_the_answer_flips_with_the_baseline(pair, rng):
    frame, keys, _ = study(*pair, rng, 30)
    if "row_count" in keys:  # its rows are summaries, whose counts are their sizes
        one = fitted(frame, **keys)
    else:
        repeats = rng.integers(1, 4, len(frame))
        repeated = fitted(frame.loc[frame.index.repeat(repeats)], **keys)
        frame, keys = frame.assign(n=repeats), keys | {"row_count": "n"}
        one = fitted(frame, **keys)
        assert log_mls(one) == pytest.approx(log_mls(repeated), abs=0.01)
        expected = difference(repeated)
        assert difference(one).median == pytest.approx(expected.median, abs=0.02 * expected.normal_sd)

    posterior = difference(one)
    if "target" in keys:  # a target has no other side, but one beyond the sample turns the sign
        far = difference(fitted(frame, **keys | {"target": keys["target"] + 2 * posterior.median}))
        assert far.median == pytest.approx(-posterior.median, abs=0.5 * posterior.normal_sd)
        return
    other_frame, other_keys = with_sides_exchanged(frame, keys)
    other = fitted(other_frame, **other_keys)
    low, high = posterior.hdi(0.95)
    assert difference(other).hdi(0.95) == pytest.approx((-high, -low), abs=0.02 * (high - low))
    assert other.log_bf10 == pytest.approx(one.log_bf10, abs=0.02)


@few_draws()
def test_it_renders(pair, rng, tmp_path):
    frame, keys, _ = study(*pair, rng, 300)
    result = analysed(frame, **keys, better="higher")
    assert result.verdict == "different" and not result.results["alarms"]
    opening = " ".join(result.headline.split()[:4])
    if pair in PRINTED_WHOLE:
        page_one, second = pdf_pages(result.to_pdf(tmp_path / "report.pdf"), 2)
        assert opening in page_one and "What the data are" not in second
    else:
        assert opening in printed_page_one(result)


def test_a_design_that_a_family_lacks_is_refused_before_any_fit(rng, monkeypatch):
    family = COUNT
    frame, keys, _ = study(family, DESIGNS[-1], rng, 10)
    monkeypatch.setattr(family, "relations", frozenset({"groups"}))
    with pytest.raises(InputError, match="cannot be used in a regression design"):
        prepared(frame, **keys)
