"""What one of the analyst's models has, and how two of them differ, for a reader who knows no formulas."""

import re

from bayesbrief.report.kinds.choice import ChoiceVoice
from bayesbrief.report.sentences import choice
from bayesbrief.report.sentences.catalogue import say
from bayesbrief.report.words.numbers import listed
from bayesbrief.results.choice import Part, Term

MOST_FEATURES = 4


def description(voice: ChoiceVoice, model: str) -> str:
    features = _terms(voice, model) or [choice.NO_TERMS]
    text = "; ".join([*features, *_assumptions(voice, model, voice.ranking.order)])
    return text[0].upper() + text[1:]


def difference_sentence(voice: ChoiceVoice, one: str, other: str) -> str:
    first, second = ([*_terms(voice, name), *_assumptions(voice, name, [one, other])] for name in (one, other))
    only_one = [each for each in first if each not in second]
    only_other = [each for each in second if each not in first]
    return say(
        choice.DIFFERENCE,
        "both" if only_one and only_other else None,
        "adds" if only_one else None,
        "omits" if only_other else None,
        one=voice.quoted(one),
        other=voice.quoted(other),
        only_one=listed(only_one, MOST_FEATURES) if only_one else "",
        only_other=listed(only_other, MOST_FEATURES) if only_other else "",
    )


def _terms(voice: ChoiceVoice, model: str) -> list[str]:
    terms = [term for term in voice.ranking.fit_of(model).terms if term.parts or term.varies_by]
    return list(dict.fromkeys(_term(voice, term) for term in terms))


def _assumptions(voice: ChoiceVoice, model: str, among: list[str]) -> list[str]:
    """Its family and link, where those models do not all share them."""
    families = {name: choice.FAMILIES.get(voice.row_of(name).likelihood, "") for name in among}
    links = {name: choice.LINKS[voice.ranking.fit_of(name).link] for name in among if _terms(voice, name)}
    return [each[model] for each in (families, links) if len(set(each.values())) > 1 and model in each]


def _term(voice: ChoiceVoice, term: Term) -> str:
    names = [_columns(voice, part) for part in term.parts]
    clusters = [voice.name(column) for column in term.varies_by]
    if term.parameter:
        return say(choice.OF_PARAMETER, term.parameter, column=listed([*names, *clusters]))
    if clusters:
        return say(choice.VARYING, None if names else "level", column=" and ".join(names), cluster=listed(clusters))
    if len(names) > 1:
        return say(choice.INTERACTION, first=names[0], others=listed(names[1:]))
    (part,) = term.parts
    written = part.written[2:-1] if part.written.startswith("I(") else part.written
    written = written.replace(" ** 2", " squared").replace(" ** 3", " cubed")
    for column in part.columns:
        written = re.sub(rf"(?<!\w){re.escape(column)}(?![\w(])", voice.name(column).replace("\\", r"\\"), written)
    return say(choice.PARTS, part.shape, column=names[0], size=part.size, written=written)


def _columns(voice: ChoiceVoice, part: Part) -> str:
    return " and ".join(map(voice.name, part.columns)) or part.written
