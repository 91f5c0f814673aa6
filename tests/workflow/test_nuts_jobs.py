import pytest

from bayesbrief.config.project import check_one
from bayesbrief.workflow import nuts_jobs


def analysis(**keys):
    return check_one("a", {"data": "d.csv", "outcome": "y", "group": "group"} | keys).analyses["a"]


@pytest.mark.parametrize("count", [2, 8, 9])
def test_each_built_in_model_goes_to_one_job(count):
    settings, models = analysis(engine="nuts"), [f"model {number}" for number in range(count)]
    dealt = [model for job in nuts_jobs.names(settings) for model in nuts_jobs.models_of(settings, job, models)]
    assert sorted(dealt) == models


@pytest.mark.parametrize("keys", [{}, {"engine": "nuts", "prior": {"effect_centre": "1", "effect_width": "2"}}])
def test_the_fast_engine_and_a_stated_prior_get_no_jobs(keys):
    assert nuts_jobs.names(analysis(**keys)) == []
