"""Whether the effect differs from one cut of the scale to another, and whether it even changes sign."""

import numpy as np

from bayesbrief.families.family import Setup
from bayesbrief.families.ordinal.answers import name_of
from bayesbrief.families.ordinal.bands import Bands
from bayesbrief.models.ensemble import Ensemble
from bayesbrief.results.finding import Fact, Finding, Setting

ODDS_TO_MENTION = 3
CLEAR = 0.99


def effect_variation(setup: Setup, bands: Bands, ensemble: Ensemble) -> list[Finding]:
    """Opposite effects withhold the verdict unless the analyst chose the cut, since the cut would decide it."""
    varying = ensemble.having(means="separate", spreads="separate")
    log_bf = ensemble.log_bf(lambda candidate: not candidate.is_constant_effect)
    if not varying.members or log_bf is None or log_bf < np.log(ODDS_TO_MENTION):
        return []
    effects, weights = varying.draws(lambda drawn: drawn["cut_effects"])
    p_higher, relation = weights @ (effects > 0), setup.design.relation
    facts: dict[str, Fact] = {"group": setup.sample.labels[-1]} if setup.sample.has_groups else {}
    rises, falls = np.flatnonzero(p_higher > CLEAR), np.flatnonzero(p_higher < 1 - CLEAR)
    if not (len(rises) and len(falls)):
        return [Finding(code="effect_varies", effect="note", case=f"cuts_{relation}", facts=facts)]
    # The outermost cuts that disagree.
    rise, fall = (rises[-1], falls[0]) if rises[-1] > falls[0] else (rises[0], falls[-1])
    lower, upper = (name_of(bands.cuts[cut], setup.sample) for cut in sorted((rise, fall)))
    facts |= {"lower": lower, "upper": upper}
    case = f"answers_spread_{relation}" if rise > fall else f"answers_bunch_{relation}"
    if setup.options.at_least:
        return [Finding(code="crossing_curves", case=f"stated_{case}", facts=facts)]
    fixes: list[Setting] = [{"at_least": upper}, {"at_least": lower}]
    return [Finding(code="crossing_curves", effect="withhold", case=case, facts=facts, fixes=fixes)]
