"""Templates to one self-contained HTML page, and that page to PDF."""

import base64
import logging
import mimetypes
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import cycle
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from bayesbrief.config.project import ReportStyle
from bayesbrief.errors import InputError
from bayesbrief.report.layout_engine import (
    FatalURLFetchingError,
    FontConfiguration,
    URLFetcher,
    labels_set_whole,
    weasyprint,
)
from bayesbrief.report.navigation import CONTENTS, own_words, standing_alone, with_anchors, with_terms_linked
from bayesbrief.report.sentences.outcomes import ESTIMANDS
from bayesbrief.report.sentences.page_one import VERDICT_WORDS
from bayesbrief.report.words import numbers
from bayesbrief.resources import TEMPLATES
from bayesbrief.results.analysis import Results
from bayesbrief.results.experiment import ExperimentResults

FONT_FILES = {400: "fonts/Inter-Regular.otf", 600: "fonts/Inter-SemiBold.otf"}
LARGEST_LOGO = 5_000_000
PAGE_ONE_SCALES = (1, 0.92, 0.84, 0.76)
END_OF_PAGE_ONE = "end-of-page-one"
FILES = "<!--files-->"
SCREEN_ONLY = re.compile(r"<!--screen-->.*?<!--/screen-->", re.S)
FIGURE = re.compile(
    r'(?P<opening><svg role="img"[^>]* viewBox="0 0 (?P<width>[\d.]+) (?P<height>[\d.]+)" xmlns=[^>]*>'
    r"<title>[^<]*</title>).*?</svg>",
    re.S,
)
FILTERS = ("chance", "counted", "day", "factor", "listed", "odds", "rough", "strength")


@dataclass(frozen=True)
class Document:
    page: str
    """With its links to other reports, and a place for those to its own files."""
    pdf: bytes
    lacks_glyphs: bool

    @property
    def html(self) -> str:
        """For a page that is saved or shown alone."""
        return standing_alone(self.page).replace(FILES, "")

    def html_in_folder(
        self, name: str, figures: Iterable[str] = (), has_index: bool = True, decision: str | None = None
    ) -> str:
        """For a page that is published as NAME.html, beside its PDF, its JSON and any `decision` that it feeds."""
        files = _environment(None).get_template("files.html")
        return self.page.replace(
            FILES, files.render(name=name, figures=figures, has_index=has_index, decision=decision)
        )


def render_document(template: str, style: ReportStyle, **context: Any) -> Document:
    """Page one is set smaller until it fits its page."""
    missing = _MissingGlyphs()
    logging.getLogger("weasyprint").addHandler(missing)
    try:
        for scale in PAGE_ONE_SCALES:
            html = _navigable(_html(template, style, page_one_scale=scale, **context), context.get("results"))
            laid_out = weasyprint.HTML(string=_for_print(html), url_fetcher=_fetcher()).render(
                font_config=_fonts(), dpi=300
            )
            if not any(END_OF_PAGE_ONE in later.anchors for later in laid_out.pages[1:]):
                break
        with labels_set_whole():
            return Document(html, laid_out.write_pdf(dpi=300, pdf_tags=True), missing.were_seen)
    except FatalURLFetchingError as error:
        raise InputError(f"A template or the logo refers to an outside file, which is never read: {error}") from None
    finally:
        logging.getLogger("weasyprint").removeHandler(missing)


def _navigable(page: str, results: Results | ExperimentResults | None) -> str:
    page, headings = with_anchors(with_terms_linked(page, own_words(results) if results else ()))
    contents = _environment(None).get_template("contents.html").render(headings=headings)
    return page.replace(CONTENTS, contents, 1).replace(CONTENTS, "")


def _for_print(page: str) -> str:
    """A PDF gets forwarded alone. Its fonts are loaded once per process, which saves parsing them out of every page."""
    page = SCREEN_ONLY.sub("", page.replace(_font_faces(), ""))
    return standing_alone(FIGURE.sub(_as_one_image, page))


def _as_one_image(figure: re.Match[str]) -> str:
    """Still vectors, but no longer thousands of elements to parse as HTML and match against the styles."""
    source = base64.b64encode(figure[0].encode()).decode()
    image = f'<image width="{figure["width"]}" height="{figure["height"]}" href="data:image/svg+xml;base64,{source}"/>'
    return f"{figure['opening']}{image}</svg>"


def _html(template: str, style: ReportStyle, **context: Any) -> str:
    try:
        return (
            _environment(style.templates).get_template(template).render(style=style, logo=_logo(style.logo), **context)
        )
    except jinja2.TemplateError as error:
        if not style.templates:
            raise
        raise InputError(f"A template in `report.templates` ({style.templates}) is faulty: {error}") from None


def warm_up_pages(picture: Any) -> None:
    """Compile the templates and load the fonts."""
    environment = _environment(None)
    for name in environment.list_templates(filter_func=lambda name: "/" not in name):
        environment.get_template(name)
    render_document("specimen.html", ReportStyle(), picture=picture)


class _MissingGlyphs(logging.Handler):
    were_seen = False

    def emit(self, record: logging.LogRecord) -> None:
        self.were_seen |= ".notdef" in record.getMessage()


@cache
def _environment(overrides: Path | None) -> jinja2.Environment:
    """An override can extend the template that it replaces as `default/NAME`."""
    shipped = jinja2.FileSystemLoader(TEMPLATES)
    if overrides and not overrides.is_dir():
        raise InputError(f"`report.templates` is '{overrides}', which is not a folder.")
    loaders = [jinja2.FileSystemLoader(overrides)] if overrides else []
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader([*loaders, shipped, jinja2.PrefixLoader({"default": shipped})]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {name: getattr(numbers, name) for name in FILTERS}
    environment.filters |= {"fixed": _fixed, "svg": _inline_svg, "labelled": _labelled_cells}
    environment.globals |= {"verdict_words": VERDICT_WORDS, "estimands": ESTIMANDS, "font_faces": _font_faces()}
    return environment


@cache
def _font_faces() -> Markup:
    face = Markup("@font-face {{ font-family: Inter; font-weight: {}; src: url({}); }}\n")
    return Markup().join(face.format(weight, _data_url(TEMPLATES / file)) for weight, file in FONT_FILES.items())


@cache
def _fonts() -> FontConfiguration:
    fonts = FontConfiguration()
    weasyprint.CSS(string=_font_faces(), font_config=fonts, url_fetcher=_fetcher())
    return fonts


@cache
def _fetcher() -> URLFetcher:
    return URLFetcher(allowed_protocols={"data"}, fail_on_errors=True)


def _fixed(value: float | None, decimals: int = 1) -> str:
    return "–" if value is None else f"{round(value, decimals) + 0:,.{decimals}f}".replace("-", "−")


def _inline_svg(picture: Any) -> Markup:
    """Inline, so that the page's font and colours apply. Matplotlib has already escaped the figure's text."""

    def inline(svg: str, attributes: str = "") -> Markup:
        opening = Markup('<svg role="img" aria-label="{}"').format(picture.alt)
        return opening + Markup(attributes + svg.removeprefix("<svg"))

    if not picture.narrow:
        return inline(picture.svg)
    narrow = inline(picture.narrow, ' class="on-phone" style="display: none"')
    return inline(picture.svg, ' class="off-phone"') + Markup("<!--screen-->{}<!--/screen-->").format(narrow)


def _labelled_cells(rows: str, headings: Iterable[str]) -> Markup:
    """Each cell carries its column's heading, which a phone shows above it."""
    labels = cycle(headings)
    return Markup(re.sub(r"<td\b", lambda _: f'<td data-label="{Markup.escape(next(labels))}"', rows))


def _logo(path: Path | None) -> str | None:
    if path is None:
        return None
    if path.suffix.lower() not in (".png", ".jpg", ".jpeg", ".svg") or not path.is_file():
        raise InputError(f"`report.logo` is '{path}', which is not an existing PNG, JPEG or SVG file.")
    if path.stat().st_size > LARGEST_LOGO:
        raise InputError(f"`report.logo` is '{path}', which is over {LARGEST_LOGO // 10**6} MB. Use a smaller file.")
    return _data_url(path)


def _data_url(path: Path) -> str:
    return f"data:{mimetypes.guess_type(path)[0] or 'font/otf'};base64,{base64.b64encode(path.read_bytes()).decode()}"
