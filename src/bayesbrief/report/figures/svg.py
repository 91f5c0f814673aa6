"""A matplotlib figure as small SVG."""

import html
import io
import re
from functools import lru_cache
from typing import Any, cast

import matplotlib
from matplotlib.backends.backend_mixed import MixedModeRenderer
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

FONT_FAMILY = re.compile(r' font-family="[^"<>]*"')
NO_METADATA = dict.fromkeys(("Date", "Creator", "Format", "Type"))
POINTS_PER_INCH, RASTER_DPI = 72, 100


class Renderer(RendererSVG):
    """Matplotlib would measure the same labels anew for every figure, and again for its narrow form."""

    def get_text_width_height_descent(self, s: str, prop: FontProperties, ismath: Any) -> tuple[float, float, float]:
        return _measured(s, prop.copy())


@lru_cache(4096)
def _measured(text: str, font: FontProperties) -> tuple[float, float, float]:
    return text_to_path.get_text_width_height_descent(text, font, ismath=False)


def to_svg(figure: Figure, alt: str) -> str:
    """`alt` becomes the title, which is what a tagged PDF and a file opened alone give a screen reader."""
    text = io.StringIO()
    with matplotlib.rc_context({"svg.hashsalt": f"{alt} {figure.get_figwidth()}"}):  # ids are unique on a page
        width, height = figure.get_size_inches()
        vectors = Renderer(
            POINTS_PER_INCH * width, POINTS_PER_INCH * height, text, None, RASTER_DPI, metadata=NO_METADATA
        )
        figure.draw(cast(RendererSVG, MixedModeRenderer(figure, width, height, RASTER_DPI, vectors)))
        vectors.finalize()
    opening, _, drawing = _compact(text.getvalue()).partition(">")
    return f'{opening} font-family="Inter, sans-serif"><title>{html.escape(alt, quote=False)}</title>{drawing}'


def _compact(svg: str) -> str:
    """Without the groups that only name matplotlib's artists. They are half of what WeasyPrint would lay out."""
    is_idle = []

    def drop_if_idle(tag: re.Match[str]) -> str:
        if tag[0] != "</g>":
            is_idle.append(bool(re.fullmatch(r'<g( id="\w+")?/?>', tag[0])))
        return "" if (is_idle.pop() if tag[0].endswith(("</g>", "/>")) else is_idle[-1]) else tag[0]

    svg = re.sub(r"</g>|<g\b[^>]*>", drop_if_idle, svg[svg.index("<svg") :])
    svg = re.sub(r"<style.*?</style>", "", svg)
    return re.sub(r">\s+<", "><", re.sub(r"<(?!image)[^>]*>", _compact_tag, svg))


def _compact_tag(match: re.Match[str]) -> str:
    # As attributes, styles are not run through the page's cascade as well.
    tag = re.sub(r' style="([^"]*)"', lambda style: re.sub(r"([\w-]+): ([^;]*);?", r' \1="\2"', style[1]), match[0])
    tag = re.sub(r' transform="rotate\(-?0 [^"]*"', "", FONT_FAMILY.sub("", tag))
    return " ".join(re.sub(r"(\.\d\d)\d+", r"\1", tag).split())
