"""Each group's mean and spread, where those are all that is known."""

import numpy as np

from bayesbrief.report.figures.canvas import PALE_BLUE, Picture, padded, row_labels, x_axis
from bayesbrief.report.figures.observations import group_rows, levels_to_draw, mark_levels, mark_target
from bayesbrief.report.words.voice import Voice
from bayesbrief.results.comparison import AnyComparison

CAPTION = "The bar is the {bar}. The band shows how much single values vary: one standard deviation each way."


def means_figure(voice: Voice, comparison: AnyComparison) -> tuple[Picture, str]:
    groups, (canvas, labels, characters) = voice.results.plots.groups, group_rows(voice)
    means, sds = np.array([(group.mean, group.sd or 0) for group in groups]).T
    target = [comparison.levels.baseline] if voice.relation == "target" else []
    axes, (levels, bar) = canvas.panel(), levels_to_draw(voice, comparison)
    axes.set_xlim(padded(*(means - sds), *(means + sds), *levels, *target))
    row_labels(axes, labels, characters)
    axes.hlines(range(len(groups)), means - sds, means + sds, color=PALE_BLUE, linewidth=min(14, 50 / len(groups)))
    found = mark_levels(axes, voice, comparison, labels, levels)
    mark_target(axes, target)
    x_axis(axes, voice.axis_label, most=4, factor=voice.per_unit)
    return canvas.picture(f"The data. {bar.capitalize()}: {found}."), CAPTION.format(bar=bar)
