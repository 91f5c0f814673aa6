"""An earlier study's posterior as this study's prior."""

from bayesbrief.config.analysis import Analysis
from bayesbrief.config.prior import Prior
from bayesbrief.data.fingerprint import Fingerprint
from bayesbrief.errors import InputError
from bayesbrief.inference.posterior import Posterior
from bayesbrief.records import Record
from bayesbrief.sources.reading import normalise
from bayesbrief.stages.prepare import Prepared


def with_earlier_posterior(
    analysis: Analysis, prepared: Prepared, earlier: Record, earlier_rows: Fingerprint, is_same_file: bool
) -> Analysis:
    """The earlier posterior of the effect, as the Normal distribution with the same centre and central 90%."""
    source, sample = f"`prior.from` names '{analysis.prior.earlier}'", prepared.sample
    if prepared.fingerprint.shares_rows_with(earlier_rows, is_same_file):
        raise InputError(f"{source}, which uses some of the same rows; they would count twice. Keep only new rows.")
    contrast, *others = earlier["contrasts"]
    standing = [alarm for alarm in earlier["alarms"] if alarm["code"] not in earlier["ignore"]]
    if contrast["evidence"]["problem"] or any(alarm["level"] == "withhold" for alarm in standing):
        raise InputError(f"{source}, whose verdict is withheld. Settle that first.")
    if others or "effect" not in contrast["quantities"]:
        raise InputError(
            f"{source}, which must make one comparison with the built-in models and a Normal or default prior."
        )
    if earlier["kind"] != sample.kind or (earlier["design"] == "regression") != (sample.design == "regression"):
        raise InputError(
            f"{source}, whose effect is on another scale: both need the same `kind` and sort of comparison."
        )
    effect = Posterior.from_record(contrast["quantities"]["effect"])
    was, now = [normalise(contrast[role] or "") for role in ("baseline", "group")], list(map(normalise, sample.labels))
    is_swapped = len(now) > 1 and (was[0] in now[1:] or was[1] == now[0])
    events = earlier["inferred"]["event"], prepared.inferred["event"]
    if None not in events and normalise(events[0]) != normalise(events[1]):
        raise InputError(f"{source}, whose event is '{events[0]}', not '{events[1]}'. Count the same event in both.")
    prior = Prior(effect_centre=-effect.median if is_swapped else effect.median, effect_width=effect.normal_sd)
    return analysis.model_copy(update={"prior": prior})
