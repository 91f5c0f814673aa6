import pandas as pd
from support import DATA, ROOT, alarms

from bayesbrief.config.project import check_project
from bayesbrief.config.yaml_text import read_yaml


def test_ordinary_tied_data_raise_no_alarm(rng):
    for size in (20, 200, 5000, 50_000):
        for y in (
            rng.integers(1, 6, size),
            rng.random(size) < 0.05,
            rng.poisson(8, size),
            rng.normal(50, 9, size).round(1),
        ):
            extras = {
                "country": rng.choice(list("uvwxyz"), size),
                "age": rng.integers(18, 70, size),
                "week": rng.integers(1, 9, size),
            }
            frame = pd.DataFrame(
                {"group": rng.choice(["A", "B"], size), "y": y, "campaign_id": rng.integers(5, size=size), **extras}
            )
            for each in (frame, frame[["group", "y"]], frame[["group", "y"]].sort_values(["group", "y"])):
                assert not [alarm for alarm in alarms(each).values() if alarm.effect == "withhold"]


def test_the_examples_raise_no_alarm():
    for config in (ROOT / "config.yaml", *ROOT.glob("examples/*.yaml")):
        project = check_project(read_yaml(config))
        assert not project.errors
        for name, analysis in project.analyses.items():
            found = alarms(**analysis.stated | {"data": ROOT / analysis.data})
            assert all(alarm.effect == "note" for alarm in found.values()), name
    assert not alarms(DATA / "mtcars.csv", outcome="mpg", group="am")
