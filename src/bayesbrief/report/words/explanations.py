"""The sentences of the pages after the first."""

from bayesbrief.report.sentences import later_pages
from bayesbrief.report.sentences.catalogue import Slot, say
from bayesbrief.report.words.numbers import listed, rough
from bayesbrief.report.words.sides import favoured_side
from bayesbrief.report.words.voice import Voice
from bayesbrief.results.comparison import Decision
from bayesbrief.results.models import ModelRow
from bayesbrief.results.sensitivity import JudgedVariant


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
        nouns=voice.records,
        rows=listed(variant.rows) if variant.rows else None,
    )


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
