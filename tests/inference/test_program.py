import numpy as np
import pytensor
import pytensor.tensor as pt
import pytest
from scipy.special import gammaln

from bayesbrief.inference import graph_cache
from bayesbrief.inference.function import NUMPY_MODE
from bayesbrief.inference.program import Program, in_stages


def test_a_program_gives_what_pytensor_does_and_leaves_earlier_results_alone(rng):
    x, counts = pt.dmatrix("x"), pt.bvector("counts")
    chosen = pt.switch(x > 0, pt.add(counts, counts, x), pt.log(counts) * x)
    outputs = [chosen, pt.logsumexp(chosen, axis=1), pt.cumsum(x, axis=0), pt.alloc(x.sum(), 3), counts // 2]
    program, reference = Program([x, counts], outputs), pytensor.function([x, counts], outputs, NUMPY_MODE)
    cases = [(rng.normal(size=(4, 3)), rng.integers(1, 120, 3, dtype="int8")) for _ in range(2)]
    for case, results in zip(cases, [program(*case) for case in cases], strict=True):
        for found, expected in zip(results, reference(*case), strict=True):
            np.testing.assert_array_equal(found, expected, strict=True)


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(graph_cache, "FOLDER", tmp_path / "graphs")
    return tmp_path / "graphs"


def test_a_graph_is_kept_until_the_code_changes(cache, monkeypatch):
    assert [graph_cache.remembered("a", lambda n=n: n) for n in (1, 2)] == [1, 1]
    assert graph_cache.remembered("b", lambda: 3) == 3
    monkeypatch.setattr(graph_cache, "_CODE", b"edited")
    assert graph_cache.remembered("a", lambda: 4) == 4
    assert len(list(cache.iterdir())) == 2


def test_a_damaged_or_unwritable_cache_only_costs_time(cache):
    graph_cache.remembered("a", lambda: 1)
    (file,) = cache.iterdir()
    file.write_bytes(file.read_bytes()[:-1])
    assert graph_cache.remembered("a", lambda: 2) == 2
    file.unlink()
    file.mkdir()
    assert graph_cache.remembered("a", lambda: 3) == 3


def test_stages_give_the_whole_and_do_each_step_as_early_as_they_can(rng):
    counts, alpha, shift = pt.dvector("counts"), pt.dscalar("alpha"), pt.dvector("shift")
    output = pt.gammaln(counts + alpha) - pt.gammaln(counts + 1) + counts * shift - pt.exp(shift)
    first, second, third = in_stages([[counts], [alpha], [shift]], output)
    y = np.arange(4.0)
    held = second(*first(y), np.array(0.7))
    ways = gammaln(y + 0.7) - gammaln(y + 1)
    assert any(np.allclose(each, ways) for each in held)
    for s in rng.normal(size=(2, 4)):
        np.testing.assert_allclose(third(*held, s)[0], ways + y * s - np.exp(s), rtol=1e-12)
