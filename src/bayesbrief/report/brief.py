"""One analysis's report."""

from dataclasses import dataclass

import matplotlib

from bayesbrief.config.project import ReportStyle
from bayesbrief.report.choice import render_choice
from bayesbrief.report.figures import checks, evidence
from bayesbrief.report.figures import sensitivity as trials
from bayesbrief.report.figures.canvas import STYLE, Canvas, Picture, x_axis, y_axis
from bayesbrief.report.figures.difference import ForestRow, forest_figure, posterior_figure, segments_figure
from bayesbrief.report.figures.observations import data_figure
from bayesbrief.report.figures.residuals import residuals_figure
from bayesbrief.report.kinds import voice_of
from bayesbrief.report.pages import Document, render_document, warm_up_pages
from bayesbrief.report.words import about_data, answers, explanations, segments, sensitivity
from bayesbrief.report.words.tone import tone
from bayesbrief.report.words.voice import Voice
from bayesbrief.results.analysis import Results
from bayesbrief.results.comparison import Comparison
from bayesbrief.results.verdict import CLAIMS


@dataclass(frozen=True)
class Brief:
    document: Document
    figures: dict[str, Picture]


def render_brief(results: Results, style: ReportStyle) -> Brief:
    if results.choice:
        return Brief(*render_choice(results, style))
    voice = voice_of(results)
    featured = results.comparisons[results.featured]
    with matplotlib.rc_context(STYLE):
        data, data_caption = data_figure(voice, featured)
        figures = {"data": data}
        # A withheld verdict shows no estimate in a picture, since people act on pictures.
        if isinstance(featured, Comparison) and results.verdict != "withheld":
            figures |= _figures(voice, featured)
    document = render_document(
        "report.html",
        style,
        results=results,
        settings=results.settings,
        voice=voice,
        featured=featured,
        tone=tone(results),
        lead=featured,
        figures=figures,
        data_caption=data_caption,
        answers=answers,
        about_data=about_data,
        explanations=explanations,
        segments=segments,
        sensitivity_words=sensitivity,
    )
    return Brief(document, figures)


def render_specimen() -> None:
    """For the sake of what the libraries set up on first use."""
    with matplotlib.rc_context(STYLE):
        canvas = Canvas(3, 2)
        axes = canvas.panel()
        axes.fill_between([0, 1], [0, 1])
        x_axis(axes, "x")
        y_axis(axes, "y")
        picture = canvas.picture("A specimen")
    warm_up_pages(picture)


def _figures(voice: Voice, featured: Comparison) -> dict[str, Picture]:
    results, figures = voice.results, {}
    if results.checks:
        if results.checks.predictive:
            figures["predictive"] = checks.predictive_figure(voice.unstepped, results.checks.predictive)
        if results.checks.residuals:
            figures["residuals"] = residuals_figure(voice, results.checks.residuals, voice.unstepped.per_unit)
        figures["updating"] = checks.updating_figure(voice, results.checks.updating, featured)
        figures["diagram"] = checks.diagram_figure(voice, results.checks.diagram)
    if results.levels:
        figures["models"] = evidence.models_figure(voice)
    if voice.several:
        rows = [
            ForestRow(voice.group_name(each.group), each.estimate, each.hdi, each.verdict in CLAIMS)
            for each in results.comparisons
        ]
        figures["difference"] = forest_figure(voice, rows, featured)
    else:
        figures["difference"] = posterior_figure(voice, featured)
    if results.log_bf_any is not None:
        figures["bayes_factor"] = evidence.scale_figure(voice, results.log_bf_any)
    if len(tried := sensitivity.trial_rows(voice, featured)) > 1:
        figures["trial_ranges"] = trials.trial_ranges_figure(voice, tried, featured)
        figures["trial_odds"] = trials.trial_odds_figure(voice, tried)
    if ropes := results.sensitivity.ropes:
        figures["bands"] = trials.bands_figure(voice, ropes.verdicts, featured)
    if widths := results.sensitivity.prior_widths:
        figures["prior_width"] = evidence.prior_width_figure(voice, widths)
    for name, points in {"looks": evidence.moments(results.looks), "trend": evidence.moments(results.trend)}.items():
        if len(points) > 1:
            figures[f"{name}_size"], figures[f"{name}_evidence"] = evidence.over_time_figures(voice, points, featured)
    if results.segments:
        figures["segments"] = segments_figure(voice, featured)
    if results.plots.grid:
        figures["grid"] = checks.grid_figure(voice, results.plots.grid, featured)
    return figures
