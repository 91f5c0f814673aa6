"""How a report stands to the earlier ones."""

from bayesbrief.results.base import Frozen, Interval, Number
from bayesbrief.results.verdict import Standing, Verdict


class RowChanges(Frozen):
    kept: int
    added: int
    removed: int


class Changes(Frozen):
    since: str
    data_changed: bool
    is_new_dataset: bool
    rows: RowChanges
    vanished_groups: list[str] = []
    settings: list[str]
    prior_moved: bool
    verdicts_before: dict[str, Standing]
    verdict_moved: bool


class TrendPoint(Frozen):
    estimate: float | None
    hdi: Interval | None
    log_bf10: Number
    verdict: Verdict
    until: str
    n: int
    sha256: str
