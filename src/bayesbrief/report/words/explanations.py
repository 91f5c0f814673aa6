"""The sentences of the pages after the first."""

from collections.abc import Iterator

from bayesbrief.report.sentences import later_pages
from bayesbrief.report.sentences.catalogue import Slot, say
from bayesbrief.report.sentences.page_one import VERDICT_WORDS
from bayesbrief.report.words.answers import favoured_side
from bayesbrief.report.words.numbers import counted, listed, rough
from bayesbrief.report.words.voice import Voice
from bayesbrief.results.comparison import Comparison, Decision
from bayesbrief.results.models import ModelRow
from bayesbrief.results.sensitivity import JudgedVariant
from bayesbrief.results.verdict import SETTLED


def model_in_words(voice: Voice, model: ModelRow) -> str:
    if voice.settings.models:
        return model.name
    models = voice.results.models
    traits = [say(later_pages.MEANS, model.means, voice.relation, centre=voice.centre)]
    if len({each.spreads for each in models}) > 1:
        traits.append(later_pages.SPREADS[model.spreads])
    if len({each.likelihood for each in models}) > 1:
        traits.append(voice.likelihoods[model.likelihood].assumes)
    return ", ".join([*traits, *voice.model_traits(model)])


def sound_models(voice: Voice) -> list[ModelRow]:
    return [model for model in voice.results.models if not model.failure]


def tied_on_prediction(models: list[ModelRow]) -> int:
    """How many others are tied with the best."""
    return sum(bool(model.is_tied_with_best) for model in models) - 1


def rests_on_averages(voice: Voice) -> bool:
    return voice.results.rests_on_averages


def disagreement(voice: Voice, comparison: Decision) -> str | None:
    """Why the Bayes factor, the interval and cross-validation point different ways, when they do."""
    favoured = favoured_side(voice.results.inclusion.difference or 0)
    needed = rough(voice.settings.odds_needed, 3)
    reasons = [
        say(later_pages.DISAGREEMENT, each, voice.several, favoured, difference=voice.difference, needed=needed)
        for each in voice.results.disagreements
    ]
    return " ".join(reasons) or None


def variant_in_words(voice: Voice, variant: JudgedVariant, slot: Slot = later_pages.VARIANT_HEADING) -> str:
    name, assumes = voice.likelihoods[variant.likelihood] if variant.likelihood else (None, None)
    return say(
        slot,
        variant.change,
        "one" if variant.count == 1 else None,
        likelihood=name,
        assumes=assumes,
        count=variant.count,
        noun=voice.record_noun,
        rows=listed(variant.rows) if variant.rows else None,
    )


def tipping_points(voice: Voice, comparison: Comparison) -> str:
    sensitivity = voice.results.sensitivity
    causes: dict[str, list[str]] = {}
    for tipped, cause in _turns(voice, comparison):
        causes.setdefault(_named(tipped), []).append(cause)
    case = "tips" if causes else "holds"
    if not sensitivity.variants and not sensitivity.prior_widths:
        case = "untried"
    other_widths = [each for each in sensitivity.prior_widths if each.factor != 1]
    sentences = say(
        later_pages.TIPPING,
        case,
        verdict=_named(comparison),
        turns="; and ".join(f"{verdict} {', or '.join(each)}" for verdict, each in causes.items()),
        tried=counted(len(sensitivity.variants) + len(other_widths), "change"),
    )
    return f"{sentences} {_rope_tipping(voice, comparison)}".strip()


def _turns(voice: Voice, comparison: Comparison) -> Iterator[tuple[Decision, str]]:
    """The nearest width on each side, and the first variant of each sort, that gives another verdict."""
    sensitivity = voice.results.sensitivity
    widths = [each for each in sensitivity.prior_widths if each.verdict != comparison.verdict]
    if narrower := [each for each in widths if each.factor < 1]:
        yield narrower[-1], say(later_pages.TIPPED_BY, "narrower", times=rough(1 / narrower[-1].factor))
    if wider := [each for each in widths if each.factor > 1]:
        yield wider[0], say(later_pages.TIPPED_BY, "wider", times=rough(wider[0].factor))
    first_of_sort: dict[str, JudgedVariant] = {}
    for variant in sensitivity.variants:
        if variant.verdict != comparison.verdict:
            first_of_sort.setdefault(variant.change, variant)
    for variant in first_of_sort.values():
        yield variant, variant_in_words(voice, variant, later_pages.TIPPED_BY)


def _rope_tipping(voice: Voice, comparison: Comparison) -> str:
    ropes = voice.results.sensitivity.ropes
    if not ropes or comparison.verdict == "mixed" or voice.settings.asks_no_worse:
        return ""
    below, above = ropes.matters_below if comparison.verdict in SETTLED else None, ropes.negligible_above
    return say(
        later_pages.ROPE_TIPPING,
        None if below is None else "matters",
        None if above is None else "negligible",
        below=voice.gap(below or 0, comparison.hdi),
        above=voice.gap(above or 0, comparison.hdi),
    )


def _named(decision: Decision) -> str:
    return f"“{VERDICT_WORDS[decision.verdict].lower()}”"


def fit_sentence(voice: Voice) -> str:
    check = voice.results.fit_check
    assert check, "only a failed fit has no check, and its report has no such page"
    if check.line_bends:
        return say(later_pages.MODEL_FIT, "bends")
    if voice.results.checks and not voice.results.checks.predictive:
        return say(later_pages.MODEL_FIT, "unchecked")
    if check.misses:
        groups = [voice.quoted(label) if label else "the data" for label in check.misses]
        return say(later_pages.MODEL_FIT, "misses", groups=listed(groups))
    return say(later_pages.MODEL_FIT, "fits")
