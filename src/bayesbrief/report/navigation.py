"""Links within a page: anchors on its headings, a list of contents, and terms linked to the glossary.

They are added to the finished HTML, so an analyst's own templates get them too and no sentence holds markup.
All text there is escaped, which is what lets a pattern tell it from a tag.
"""

import html
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, count

from markupsafe import Markup

from bayesbrief.results.analysis import Results
from bayesbrief.results.experiment import ExperimentResults

CONTENTS = "<!--contents-->"
_REMOTE = ("http://", "https://", "mailto:", "tel:")
_ID = re.compile(r' id="([^"]*)"')
_LINK = re.compile(r'<a\b[^>]* href="(?P<href>[^"]*)"[^>]*>(?P<text>.*?)</a>', re.S)
_HEADING = re.compile(r"<h([23])((?: [^>]*)?)>(.*?)</h\1>", re.S)
_ENTRY = re.compile(r'<p id="(?P<id>[\w-]+)" data-terms="(?P<terms>[^"]*)">.*?</p>\n?', re.S)
# Each alternative is passed over whole: what is already a link, a heading, a figure, a setting or a quotation.
_NOT_PROSE = (
    r"<(?P<tag>head|style|svg|a|h1|h3|h4|code|nav|header)\b.*?</(?P=tag)>|(?P<section><h2\b.*?</h2>)"
    r'|<p (?:id="[\w-]+" data-terms|class="(?:headline|verdict)).*?</p>|<[^>]*>|“[^”<]*”'
)


@dataclass(frozen=True)
class Heading:
    level: int
    anchor: str
    text: Markup


def with_anchors(page: str) -> tuple[str, list[Heading]]:
    headings: list[Heading] = []
    taken = set(_ID.findall(page))

    def anchor(heading: re.Match[str]) -> str:
        level, attributes, inner = heading.groups()
        text = Markup(inner).striptags()
        if stated := _ID.search(attributes):
            name = stated[1]
        else:
            stem = "-".join(re.findall(r"[a-z0-9]+", text.lower())) or "section"
            names = chain([stem], (f"{stem}-{number}" for number in count(2)))
            name = next(each for each in names if each not in taken)
            taken.add(name)
            attributes += f' id="{name}"'
        headings.append(Heading(int(level), name, Markup.escape(text)))
        return f"<h{level}{attributes}>{inner}</h{level}>"

    return _HEADING.sub(anchor, page), headings


def with_terms_linked(page: str, theirs: Iterable[str]) -> str:
    """Links each term once in a section, and drops the glossary's entries for terms that the page never uses.

    A term that occurs in the analyst's words, `theirs`, may mean something else here, such as a group called DIC.
    """
    text = html.unescape(re.sub(r"<[^>]*>", " ", _ENTRY.sub("", page.rpartition("</head>")[2])))
    terms = {entry["id"]: entry["terms"].split("|") for entry in _ENTRY.finditer(page)}
    every_term = re.compile(_any_of(chain(*terms.values())))
    used, ambiguous = ({term.lower() for term in every_term.findall(each)} for each in (text, "\n".join(theirs)))
    anchors = {term.lower(): anchor for anchor, own in terms.items() for term in own if term.lower() in used}
    page = _ENTRY.sub(lambda entry: entry[0] if entry["id"] in anchors.values() else "", page)
    anchors = {term: anchor for term, anchor in anchors.items() if term not in ambiguous}
    linked: set[str] = set()

    def link(found: re.Match[str]) -> str:
        if found["section"]:
            linked.clear()
        if not found["term"] or (anchor := anchors[found["term"].lower()]) in linked:
            return found[0]
        linked.add(anchor)
        return f'<a class="term" href="#{anchor}">{found[0]}</a>'

    return re.sub(f"{_NOT_PROSE}|(?P<term>{_any_of(anchors)})", link, page, flags=re.S) if anchors else page


def standing_alone(page: str) -> str:
    """Links that lead to another file, or to a part that the page has lost, become plain text."""
    anchors = {f"#{name}" for name in _ID.findall(page)}

    def unless_dead(link: re.Match[str]) -> str:
        return link[0] if link["href"] in anchors or link["href"].startswith(_REMOTE) else link["text"]

    return _LINK.sub(unless_dead, page)


def own_words(results: Results | ExperimentResults) -> Iterator[str]:
    """The text on a page that came from the config or the data."""
    if isinstance(results, ExperimentResults):
        yield from _texts([[each.column, each.stated_settings] for each in results.outcomes])
        yield from _texts([[each.group, each.baseline] for each in results.arms])
    else:
        yield from _texts([results.stated_settings, list(results.settings.models)])
        yield from _texts([[each.label for each in results.groups], [each.label for each in results.segments]])


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts(each)


def _any_of(terms: Iterable[str]) -> str:
    return rf"(?<![\w-])(?ai:{'|'.join(map(re.escape, sorted(terms, key=len, reverse=True)))})(?![\w-])"
