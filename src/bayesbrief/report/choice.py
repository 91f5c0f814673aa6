"""The report on which model is best."""

import matplotlib

from bayesbrief.config.project import ReportStyle
from bayesbrief.report.figures import choice as drawings
from bayesbrief.report.figures.canvas import STYLE, Picture
from bayesbrief.report.kinds.choice import ChoiceVoice
from bayesbrief.report.pages import Document, render_document
from bayesbrief.report.words import about_data, choice, explanations, model_features
from bayesbrief.report.words.tone import tone
from bayesbrief.results.analysis import Results

MOST_CHECKED = 2


def render_choice(results: Results, style: ReportStyle) -> tuple[Document, dict[str, Picture]]:
    voice, figures, picture = ChoiceVoice(results), {}, None
    order = voice.ranking.order
    checked = [name for name in order[:MOST_CHECKED] if voice.ranking.fit_of(name).residuals]
    with matplotlib.rc_context(STYLE):
        if order:
            figures["fit"], picture = drawings.fit_figure(voice)
        if len(order) > 1:
            figures["models"] = drawings.ranking_figure(voice)
        if order and picture != "histogram":
            figures["predictive"] = drawings.histogram_figure(voice, order[:MOST_CHECKED])
        figures |= {f"residuals_{place}": drawings.errors_figure(voice, name) for place, name in enumerate(checked, 1)}
    document = render_document(
        "choice.html",
        style,
        results=results,
        settings=results.settings,
        ranking=voice.ranking,
        voice=voice,
        figures=figures,
        picture=picture,
        checked=checked,
        words=choice,
        features=model_features,
        about_data=about_data,
        tone=tone(results),
        explanations=explanations,
    )
    return document, figures
