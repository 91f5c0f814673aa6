from support import prepared, two_groups

from bayesbrief.results.data import Dropped


def test_rows_with_no_subject_are_not_one_subject(rng):
    frame = two_groups(*rng.normal(size=(2, 10)), who=[*(f"p{i}" for i in range(17)), "NA", "NA", "n/a"])
    assert prepared(frame, subject="who")[0].rows.dropped == [Dropped(cause="missing", column="who", n=3)]
