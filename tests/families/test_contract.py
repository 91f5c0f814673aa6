"""What every family must do in every design. A new family or design is tested here without an edit."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from support import analysed, difference, fitted, log_mls, pdf_pages, prepared

from bayesbrief import InputError
from bayesbrief.designs import DESIGNS
from bayesbrief.families import FAMILIES
from bayesbrief.families.count import COUNT

PAIRS = [(family, design) for family, design in product(FAMILIES, DESIGNS) if design.relation in family.relations]
SHIFT = 0.8


@pytest.fixture(params=PAIRS, ids=lambda pair: f"{type(pair[0]).__name__}-{pair[1].name}")
def pair(request):
    return request.param


def study(family, design, rng, size):
    """A table with its settings, its true difference, and the table and settings with the sides exchanged."""
    base, shifted = (family.simulate(np.full(size, shift), rng) for shift in (0, SHIFT))
    first, second = (pd.DataFrame(each.columns) for each in (base, shifted))
    keys, truth = base.keys, shifted.levels.mean() - base.levels.mean()
    match design.relation:
        case "groups":
            frame = pd.concat([first.assign(group="A"), second.assign(group="B")], ignore_index=True)
            return frame, keys, truth, (frame, keys | {"baseline": "B"})
        case "change" if "per" in keys:  # each half of a pair has its own exposure, and so its own row
            frame = pd.concat([first.assign(group="A"), second.assign(group="B")]).reset_index(names="who")
            keys = keys | {"subject": "who"}
            return frame, keys, truth, (frame, keys | {"baseline": "B"})
        case "change":
            frame, keys = second.assign(earlier=first.y), keys | {"before": "earlier"}
            return frame, keys, truth, (frame, keys | {"outcome": "earlier", "before": "y"})
        case "target":
            return second, keys | {"target": base.levels.mean()}, truth, None
        case "slope":
            x = np.resize(np.linspace(-1, 1, 9), 2 * size)
            frame, keys = pd.DataFrame(family.simulate(SHIFT * x, rng).columns).assign(x=x), keys | {"predictor": "x"}
            below, above = family.simulate(SHIFT * np.array([-1e-4, 1e-4]), rng).levels
            return frame, keys, (above - below) / 2e-4, (frame.assign(x=-x), keys)
        case "slopes":  # the lines cross at the predictor's mean, where both have the same level
            x, side = np.tile(rng.permutation(np.linspace(-1, 1, size)), 2), np.repeat([-0.4, 1], size)
            frame = pd.DataFrame(family.simulate(SHIFT * side * x, rng).columns).assign(
                x=x, group=np.repeat(["A", "B"], size)
            )
            below, above = family.simulate(1.4 * SHIFT * np.array([-1e-4, 1e-4]), rng).levels
            keys = keys | {"predictor": "x", "group": "group"}
            return frame, keys, (above - below) / 2e-4, (frame, keys | {"baseline": "B"})
    pytest.fail(f"Say how to simulate the relation '{design.relation}'")


def test_it_recovers_a_simulated_truth(pair, rng):
    frame, keys, truth, _ = study(*pair, rng, 1500)
    comparison = fitted(frame, **keys)
    assert (comparison.setup.design.name, prepared(frame, **keys)[0].inferred.kind) == (pair[1].name, pair[0].name)
    posterior = difference(comparison)
    assert abs(posterior.median - truth) < 3 * posterior.normal_sd < abs(truth) / 2 and comparison.log_bf10 > 10


def test_it_flips_with_the_baseline(pair, rng):
    frame, keys, _, exchanged = study(*pair, rng, 60)
    if exchanged is None:  # a target has no other side, but one beyond the sample turns the sign
        near = difference(fitted(frame, **keys))
        far = difference(fitted(frame, **keys | {"target": keys["target"] + 2 * near.median}))
        assert far.median == pytest.approx(-near.median, abs=0.5 * near.normal_sd)
        return
    one, other = fitted(frame, **keys), fitted(exchanged[0], **exchanged[1])
    low, high = difference(one).hdi(0.95)
    assert difference(other).hdi(0.95) == pytest.approx((-high, -low), abs=0.02 * (high - low))
    assert other.log_bf10 == pytest.approx(one.log_bf10, abs=0.02)


def test_weights_equal_repeated_rows(pair, rng):
    frame, keys, _, _ = study(*pair, rng, 30)
    if "row_count" in keys:
        pytest.skip("its rows are summaries, whose counts are their sizes")
    repeats = rng.integers(1, 4, len(frame))
    weighted = fitted(frame.assign(n=repeats), **keys, row_count="n")
    repeated = fitted(frame.loc[frame.index.repeat(repeats)], **keys)
    assert log_mls(weighted) == pytest.approx(log_mls(repeated), abs=0.01)
    assert difference(weighted).median == pytest.approx(
        difference(repeated).median, abs=0.02 * difference(repeated).normal_sd
    )


def test_it_renders(pair, rng, tmp_path):
    frame, keys, _, _ = study(*pair, rng, 300)
    result = analysed(frame, **keys, better="higher")
    assert result.verdict == "different" and not result.results["alarms"]
    page_one, second = pdf_pages(result.to_pdf(tmp_path / "report.pdf"), 2)
    assert " ".join(result.headline.split()[:4]) in page_one and "What the data are" not in second


def test_a_design_that_a_family_lacks_is_refused_before_any_fit(rng, monkeypatch):
    family = COUNT
    frame, keys, _, _ = study(family, DESIGNS[-1], rng, 10)
    monkeypatch.setattr(family, "relations", frozenset({"groups"}))
    with pytest.raises(InputError, match="cannot be used in a regression design"):
        prepared(frame, **keys)
