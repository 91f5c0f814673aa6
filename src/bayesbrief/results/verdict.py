"""The names of what decision/ decides."""

from math import log
from typing import Literal

from bayesbrief.results.base import Frozen

type Verdict = Literal[
    "withheld",
    "mixed",
    "no_worse",
    "negligible",
    "matters",
    "different",
    "leaning",
    "unsettled",
    "best_model",
    "tied_models",
]
type Rule = Literal[
    "unsound",
    "opposite_signs",
    "harm_ruled_out",
    "inside_rope",
    "no_null_model",
    "strong_beyond_rope",
    "strong",
    "weak",
    "interval_only",
    "spans_zero",
]
type Side = Literal[-1, 0, 1]
type Nuance = Literal["also_better", "real_but_tiny", "only_on_average", "perhaps_on_average", "fragile", "no_sign"]
type Action = Literal["fix_data", "trade_off", "keep", "adopt", "either", "wait"]
type Follows = Literal[
    "do_not_act",
    "choose_measure",
    "choose_horizon",
    "weigh_tail",
    "keep_for_tail",
    "collect_more",
    "stays_open",
    "safe_to_choose",
    "is_no_worse",
    "choose_on_cost",
    "no_action",
    "is_better",
    "is_worse",
    "choose",
    "choose_if_worth_it",
    "keep_baseline",
    "keep_baseline_for_now",
]
type Existence = Literal[
    "yes",
    "both_ways",
    "among_groups",
    "too_early",
    "tiny",
    "none_that_matters",
    "only_on_average",
    "perhaps_on_average",
    "no_sign",
    "not_settled",
    "none_that_harms",
]
type Size = Literal[
    "not_judged",
    "enough",
    "too_small",
    "depends",
    "enough_on_average",
    "possibly_on_average",
    "unless_on_average",
    "unless_more_events",
    "possibly",
    "harm_ruled_out",
    "harm_possible",
]
type Certainty = Literal[
    "sure_it_is_small",
    "fairly_sure_it_is_small",
    "sure_of_average",
    "very_sure",
    "sure",
    "fairly_sure",
    "not_sure",
    "sure_of_no_harm",
]
type Disagreement = Literal["interval_only", "fragile", "factor_only", "loo_ties", "loo_opposes"]

LOG_STRONG = log(10)  # the default of `odds_needed`
CLAIMS = ("matters", "different")
OPEN = ("leaning", "unsettled")
SETTLED = (*CLAIMS, "negligible", "no_worse")


class ShortAnswers(Frozen):
    """To page one's three questions."""

    existence: Existence
    size: Size
    certainty: Certainty


class Standing(Frozen):
    """A verdict with the side it points to, since "higher" turning into "lower" is a change too."""

    verdict: Verdict
    side: Side
