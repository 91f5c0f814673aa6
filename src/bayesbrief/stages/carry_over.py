"""An earlier study's posterior as this study's prior."""

from dataclasses import replace

from bayesbrief.config.prior import Prior
from bayesbrief.data.fingerprint import Fingerprint
from bayesbrief.errors import InputError
from bayesbrief.inference.posterior import Posterior
from bayesbrief.results.data import CarriedPrior, DataSource
from bayesbrief.results.finding import Finding
from bayesbrief.results.fit import FitRecord
from bayesbrief.sources.reading import normalise
from bayesbrief.stages.prepare import Prepared


def with_earlier_posterior(
    prepared: Prepared, data: DataSource, earlier: FitRecord, earlier_rows: Fingerprint
) -> tuple[Prepared, DataSource]:
    """The earlier posterior of the effect, as the Normal distribution with the same centre and central 90%."""
    _check_can_carry(prepared, earlier, earlier_rows, is_same_file=earlier.data.sha256 == data.sha256)
    (contrast,) = earlier.contrasts
    effect = Posterior.from_stored(contrast.quantities["effect"])
    now = list(map(normalise, prepared.setup.sample.labels))
    is_swapped = len(now) > 1 and (normalise(contrast.baseline or "") in now[1:] or normalise(contrast.group) == now[0])
    centre, width = -effect.median if is_swapped else effect.median, effect.normal_sd
    setup = prepared.setup.with_prior(Prior(effect_centre=centre, effect_width=width))
    # Rounded, so that the last digits of another machine's arithmetic do not count as a change.
    carried = CarriedPrior(centre=float(f"{centre:.4g}"), width=float(f"{width:.4g}"))
    return replace(prepared, setup=setup), data.changed(carried_prior=carried)


def _check_can_carry(prepared: Prepared, earlier: FitRecord, earlier_rows: Fingerprint, is_same_file: bool) -> None:
    setup = prepared.setup
    source = f"`prior.from` names '{setup.options.prior.earlier}'"
    if earlier.contest:
        raise InputError(f"{source}, which chooses between models and so has no effect to carry over.")
    contrast, *others = earlier.contrasts
    if prepared.fingerprint.shares_rows_with(earlier_rows, is_same_file):
        raise InputError(f"{source}, which uses some of the same rows; they would count twice. Keep only new rows.")
    standing = [finding for finding in earlier.findings if finding.code not in earlier.ignore]
    if isinstance(contrast.evidence, Finding) or any(finding.effect == "withhold" for finding in standing):
        raise InputError(f"{source}, whose verdict is withheld. Settle that first.")
    if others or "effect" not in contrast.quantities:
        raise InputError(
            f"{source}, which must make one comparison with the built-in models and a Normal or default prior."
        )
    has_slopes = earlier.x_shown is not None or setup.sample.x is not None
    if earlier.kind != setup.family.name or (has_slopes and earlier.design != setup.design.name):
        raise InputError(
            f"{source}, whose effect is on another scale: both need the same `kind` and sort of comparison."
        )
    was, now = earlier.inferred.event, prepared.inferred.event
    if was and now and normalise(was) != normalise(now):
        raise InputError(f"{source}, whose event is '{was}', not '{now}'. Count the same event in both.")
