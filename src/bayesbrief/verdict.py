"""From numbers to a verdict. The first rule that fits decides."""

from dataclasses import dataclass
from math import log
from typing import Literal

from bayesbrief.inference.posterior import Posterior
from bayesbrief.records import Record
from bayesbrief.results.fit import StoredPosterior

type Interval = tuple[float, float]
type Verdict = Literal["withheld", "mixed", "negligible", "matters", "different", "leaning", "unsettled"]

LOG_STRONG = log(10)
CLAIMS = ("matters", "different")
SETTLED = (*CLAIMS, "negligible")
MOST_OVERPRECISION = 15  # the medians' interval is about 2.5 times as wide as the HDI when there is one cluster


def side_of(interval: Interval, band: Interval = (0, 0)) -> int:
    """1 if wholly above the band, -1 if wholly below, else 0."""
    return int(interval[0] > band[1]) - int(interval[1] < band[0])


def is_inside(interval: Interval, band: Interval) -> bool:
    return band[0] <= interval[0] and interval[1] <= band[1]


def decide(
    hdi: Interval,
    log_bf10: float | None,
    rope: Interval | None,
    *,
    is_sound: bool = True,
    average_hdi: Interval | None = None,
    prior_free: Interval | None = None,
    is_fragile: bool = False,
) -> Verdict:
    """`rope` is only ever the user's. Give `average_hdi` when the user named no focus.

    Evidence is fragile when it is strong only if a small group is no noisier than it looks.
    """
    if not is_sound:
        return "withheld"
    if average_hdi and side_of(hdi) * side_of(average_hdi) < 0:
        return "mixed"
    if rope and all(is_inside(interval, rope) for interval in (hdi, average_hdi, prior_free) if interval):
        return "negligible"
    if log_bf10 is None:
        return "withheld"
    if side_of(hdi) and log_bf10 >= LOG_STRONG and not is_fragile:
        return "matters" if rope and side_of(hdi, rope) else "different"
    return "leaning" if side_of(hdi) and log_bf10 >= 0 else "unsettled"


def is_real(judged: Record) -> bool:
    """Whether a difference would be claimed, whatever the ROPE."""
    return decide(judged["hdi"], judged["log_bf10"], None, is_fragile=judged["is_fragile"]) == "different"


def log_multiplicity_odds(comparisons: int) -> float:
    """Prior odds of each difference such that "none at all" has probability 1/2 (Westfall et al. 1997)."""
    return log(2 ** (1 / comparisons) - 1)


@dataclass(frozen=True)
class Judge:
    """Applies one analysis's standards to evidence, whether from the main fit or from any refit."""

    hdi_prob: float = 0.95
    rope: Interval | None = None
    has_focus: bool = False
    log_prior_odds: float = 0.0
    data_problem: str | None = None

    def __call__(self, evidence: Record) -> Record:
        if problem := evidence["problem"]:
            numbers = dict.fromkeys(("estimate", "hdi", "log_bf10", "log_bf10_unadjusted", "average"))
            because = self.data_problem or _failure(problem)
            return numbers | {"is_fragile": False, "verdict": "withheld", "withheld_because": because}
        main = self._summarise(evidence)
        average = self._summarise(evidence["average"]) if evidence["average"] else None
        problem = self.data_problem or self._problem(evidence, main)
        verdict = decide(
            main["hdi"],
            main["log_bf10"],
            self.rope,
            is_sound=not problem,
            average_hdi=average["hdi"] if average and not self.has_focus else None,
            prior_free=evidence["prior_free"],
            is_fragile=main["is_fragile"],
        )
        if verdict == "withheld" and not problem:
            problem = (
                "Every one of the models assumes a difference, so none can speak against it. "
                "Add a model without one, such as `y ~ 1`."
            )
        return main | {"verdict": verdict, "withheld_because": problem, "average": average}

    def _summarise(self, evidence: Record) -> Record:
        posterior, log_bf10 = Posterior.from_stored(StoredPosterior(**evidence["posterior"])), evidence["log_bf10"]
        adjusted, cautious = (log_bf10 or 0) + self.log_prior_odds, evidence["cautious_log_bf10"]
        return {
            "estimate": posterior.median,
            "hdi": posterior.hdi(self.hdi_prob),
            "log_bf10": None if log_bf10 is None else adjusted,
            "log_bf10_unadjusted": log_bf10,
            "is_fragile": cautious is not None and cautious + self.log_prior_odds < LOG_STRONG <= adjusted,
        }

    def _problem(self, evidence: Record, main: Record) -> str | None:
        points_somewhere = decide(main["hdi"], main["log_bf10"], None) in ("different", "leaning")
        if not points_somewhere or not (medians := evidence["medians"]):
            return None
        if side_of(main["hdi"]) * medians["difference"] < 0:
            return (
                "The values are so lopsided that the middle value and the bulk of the data point opposite ways, "
                "so no case is typical. Set `focus: average`."
            )
        loose, (low, high) = medians["interval"], main["hdi"]
        if loose and not side_of(loose) and loose[1] - loose[0] > MOST_OVERPRECISION * (high - low):
            return (
                "The values fall into separate clusters, and chance decides which one a group's middle lies in, "
                "so no case is typical. Set `focus: average`."
            )
        return None


def _failure(problem: str) -> str:
    fix = "Look in the data for separate clusters or many tied values, or try `engine: nuts`."
    if not problem.startswith("in the model"):
        fix = "Check the priors, and whether a skewed column should enter by its logarithm."
    return f"The calculation failed its checks: {problem}. {fix}"
