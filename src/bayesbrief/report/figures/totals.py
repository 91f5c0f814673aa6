"""Each group's total over what it is measured against."""

from bayesbrief.report.figures.canvas import PALE_BLUE, Picture, row_labels, write, x_axis
from bayesbrief.report.figures.observations import group_rows, mark_target, with_caveat
from bayesbrief.report.kinds.per import PerVoice
from bayesbrief.results.comparison import AnyComparison

CAPTION = "Each bar is one total divided by another: {amount} by {exposure}."


def totals_figure(voice: PerVoice, comparison: AnyComparison) -> tuple[Picture, str]:
    groups, (canvas, labels, characters) = voice.results.plots.groups, group_rows(voice)
    axes, levels = canvas.panel(), [group.mean for group in groups]
    target = [comparison.levels.baseline] if voice.relation == "target" else []
    low, high = min(*levels, *target, 0.0), max(*levels, *target, 0.0)
    axes.set_xlim(1.15 * low, 1.15 * high if high > low else 1 / voice.per_unit)
    row_labels(axes, labels, characters)
    axes.hlines(range(len(levels)), 0, levels, color=PALE_BLUE, linewidth=min(26, 80 / len(levels)))
    quotients = [" ÷ ".join(voice.totals(group)) for group in groups]
    for row, quotient in enumerate(quotients):
        write(axes, 1.15 * low, row, quotient, shift=(4, 0), va="center", weight=600)
    mark_target(axes, target)
    x_axis(axes, voice.axis_label, most=4, factor=voice.per_unit)
    found = "; ".join(f"{label} {quotient}".strip() for label, quotient in zip(labels, quotients, strict=True))
    caption = CAPTION.format(amount=voice.amount, exposure=voice.exposure)
    return canvas.picture(f"The data: {found}."), with_caveat(voice, caption)
