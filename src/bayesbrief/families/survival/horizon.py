"""How far to look."""

from math import ceil

from bayesbrief.data.observations import Observations
from bayesbrief.errors import InputError, private
from bayesbrief.families.family import Options
from bayesbrief.families.survival.kaplan_meier import KaplanMeier, group_curves, pooled_curve

SHARE_AT_RISK, FEWEST_AT_RISK = 0.1, 5


def choose_horizon(sample: Observations, options: Options) -> float:
    curves, kept = group_curves(sample), options.kept and options.kept.horizon
    if options.horizon:
        return options.horizon
    if kept and pooled_curve(sample).events_before(kept) and all(kept <= last_well_seen(each) for each in curves):
        return kept
    return min(each.last_time_with(max(SHARE_AT_RISK * each.subjects.n, _fewest(each))) for each in curves)


def last_well_seen(curve: KaplanMeier) -> float:
    return curve.last_time_with(_fewest(curve))


def check_horizon(sample: Observations, horizon: float) -> None:
    pooled, curves = pooled_curve(sample), group_curves(sample)
    if not pooled.events.n:
        raise InputError("The event has not happened in any row, so there are no times to compare. Check `event`.")
    known_until, label = min((curve.known_until, label) for curve, label in zip(curves, sample.labels, strict=True))
    if horizon > known_until:
        who = f"nobody in group '{label}'" if sample.has_groups else "nobody"
        limit = private(f"{known_until:g} or less", "an earlier time")
        raise InputError(f"`horizon` is {horizon:g}, but {who} was followed for so long. Set it to {limit}.")
    if not pooled.events_before(horizon):
        can_look_further = pooled.events.values[0] < known_until
        fix = "Set a later `horizon`" if can_look_further else "Follow every group for longer"
        raise InputError(f"No event happened before the horizon, {horizon:g}, so there is nothing to compare. {fix}.")


def _fewest(curve: KaplanMeier) -> int:
    """Half of a tiny group, whose horizon would otherwise be its first time."""
    return min(FEWEST_AT_RISK, ceil(curve.subjects.n / 2))
