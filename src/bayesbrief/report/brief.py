"""One analysis's report."""

from dataclasses import dataclass

import matplotlib

from bayesbrief.config.project import ReportStyle
from bayesbrief.records import Record
from bayesbrief.report.figures import checks, evidence
from bayesbrief.report.figures.canvas import STYLE, Picture
from bayesbrief.report.figures.difference import forest_figure, posterior_figure
from bayesbrief.report.figures.observations import data_figure
from bayesbrief.report.pages import Document, render_document
from bayesbrief.report.words import about_data, answers, explanations
from bayesbrief.report.words.voice import Voice


@dataclass(frozen=True)
class Brief:
    document: Document
    figures: dict[str, Picture]


def render_brief(results: Record, style: ReportStyle) -> Brief:
    voice = Voice(results)
    featured, lead = (results["comparisons"][results[key]] for key in ("featured", "lead"))
    with matplotlib.rc_context(STYLE):
        data, data_caption = data_figure(voice, featured)
        # A withheld verdict shows no estimate in a picture, since people act on pictures.
        figures = {"data": data} | ({} if results["verdict"] == "withheld" else _figures(voice, featured, lead))
    document = render_document(
        "report.html",
        style,
        results=results,
        settings=results["settings"],
        voice=voice,
        featured=featured,
        lead=lead,
        figures=figures,
        data_caption=data_caption,
        answers=answers,
        about_data=about_data,
        explanations=explanations,
    )
    return Brief(document, figures)


def _figures(voice: Voice, featured: Record, lead: Record) -> dict[str, Picture]:
    results, comparisons = voice.results, voice.results["comparisons"]
    figures = {
        "predictive": checks.predictive_figure(voice.unstepped),
        "updating": checks.updating_figure(voice, lead),
        "diagram": checks.diagram_figure(voice),
    }
    if results["levels"]:
        figures["models"] = evidence.models_figure(voice)
    if len(comparisons) > 1:
        figures["difference"] = forest_figure(
            voice, [voice.name(each["group"]) for each in comparisons], comparisons, featured
        )
    else:
        figures["difference"] = posterior_figure(voice, featured)
    if results["log_bf_any"] is not None:
        figures["bayes_factor"] = evidence.scale_figure(voice, results["log_bf_any"])
    if widths := results["sensitivity"]["prior_widths"]:
        figures["prior_width"] = evidence.prior_width_figure(widths)
    for name in ("looks", "trend"):
        if len(looks := [look for look in results[name] if look["hdi"]]) > 1:
            figures[f"{name}_size"], figures[f"{name}_evidence"] = evidence.over_time_figures(voice, looks, lead)
    if segments := results["segments"]:
        labels = [f"{voice.name(each['label'], 24)} ({each['n']:,})" for each in segments]
        figures["segments"] = forest_figure(voice, labels, segments, lead, width=5.6)
    if results["plots"]["grid"]:
        figures["grid"] = checks.grid_figure(voice, featured)
    return figures
