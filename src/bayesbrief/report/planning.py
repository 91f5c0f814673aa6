"""A plan in words, as a table and as a curve."""

import io

import matplotlib
from matplotlib.figure import Figure

from bayesbrief.report.figures.canvas import BLUE, GREY, INK, ORANGE, STYLE, Canvas, write, x_axis, y_axis
from bayesbrief.report.sentences.page_one import VERDICT_WORDS
from bayesbrief.report.words.numbers import counted, listed, rough
from bayesbrief.results.study_size import Need, SizePlan

SUPPOSITIONS = {"none": "none", "rope": "the bar", "twice_rope": "twice the bar", "stated": "as stated"}
LINES = {"none": (ORANGE, "-"), "rope": (BLUE, "-"), "twice_rope": (BLUE, "--"), "stated": (INK, "-.")}
SMALL_PILOT, NOISY_AVERAGE = 100, 1.3


def plan_text(plan: SizePlan) -> str:
    return "\n\n".join([_lead(plan), _table(plan), _assumptions(plan)])


def _lead(plan: SizePlan) -> str:
    need = plan.needs[plan.leading]
    if need.rows is None:
        case = (
            "there is no difference" if need.supposition == "none" else f"the difference is {_size(plan, need.effect)}"
        )
        return f"No study of any practical size is likely to give a verdict if {case}. Widen the bar or the effect."
    split = f" ({need.per_arm:,} in each of {plan.arms} arms)" if need.per_arm else ""
    time = f", or {counted(need.days, 'day')}" if need.days else ""
    case = f"if the true difference is {_size(plan, need.effect)}"
    if plan.rope:
        case = f"whether the true difference is 0 or {_size(plan, plan.needs[1].effect)}"
    return (
        f"Plan for {need.rows:,} {plan.noun}{split}{time}.\n"
        f"That gives at least an {plan.chance:.0%} chance of a verdict, {case}."
    )


def _table(plan: SizePlan) -> str:
    def cells(sizes: list[int | None]) -> list[str]:
        return [f"{size:,}" if size else "never" for size in sizes] if any(sizes) else []

    needs = plan.needs
    columns = {
        "True difference": [_label(plan, need) for need in needs],
        plan.noun.capitalize() + " in all": cells([need.rows for need in needs]) or ["never"] * len(needs),
        "Per arm": cells([need.per_arm for need in needs]),
        "Days": cells([need.days for need in needs]),
        "Likeliest verdict": [VERDICT_WORDS[need.verdict] if need.verdict else "" for need in needs],
    }
    shown = [[heading, *entries] for heading, entries in columns.items() if entries]
    justified = []
    for place, column in enumerate(shown):
        justify = str.ljust if place in (0, len(shown) - 1) else str.rjust
        justified.append([justify(cell, max(map(len, column))) for cell in column])
    return "\n".join("   ".join(row).rstrip() for row in zip(*justified, strict=True))


def _assumptions(plan: SizePlan) -> str:
    facts = []
    if plan.baseline is not None and plan.arms > 1:
        level = f"{rough(100 * plan.baseline, 3)}%" if plan.scale == "proportion" else rough(plan.baseline, 3)
        facts.append(f"a baseline of {level}")
    if plan.rope:
        facts.append(f"a bar of {_size(plan, plan.rope[0])} to {_size(plan, plan.rope[1])}")
    if len(set(plan.shares)) > 1:
        facts.append(f"a split of {listed([f'{rough(100 * share)}%' for share in plan.shares])}, the baseline first")
    facts.append(f"odds of {plan.odds_needed:g} to 1 for a claim")
    if plan.per_day:
        facts.append(f"{rough(plan.per_day, 3)} {plan.noun} a day")
    lines = [f"Assumed: {'; '.join(facts)}."]
    if plan.arms > 2:
        lines.append("The chance is that of one arm against the baseline, after the discount for their number.")
    if plan.rope and (plan.average_ratio or 1) > NOISY_AVERAGE:
        lines.append(
            "Differences are in the typical case, but the bar is also held against the average, which is far noisier.\n"
            "Set `focus` to typical or average if only one of them matters."
        )
    if plan.pilot_size:
        caution = " So few show it only roughly: allow a margin." if plan.pilot_size < SMALL_PILOT else ""
        lines.append(f"The spread is that of the pilot's {plan.pilot_size:,} {plan.noun}.{caution}")
    if plan.has_clusters:
        lines.append(f"More {plan.noun} means more clusters of the pilot's size; larger clusters would help less.")
    return "\n".join(lines)


def _label(plan: SizePlan, need: Need) -> str:
    words = SUPPOSITIONS[need.supposition]
    return f"{_size(plan, need.effect)} ({words})" if need.effect else words


def _size(plan: SizePlan, effect: float) -> str:
    number, unit = (100 * effect, "points") if plan.scale == "proportion" else (effect, plan.unit or "")
    digits = rough(number, 3)
    unit = "point" if unit == "points" and digits.lstrip("−") == "1" else unit
    return f"{'+' if effect > 0 else ''}{digits} {unit}".rstrip()


def plan_curve(plan: SizePlan, file_format: str) -> bytes:
    content = io.BytesIO()
    # The file stands alone, with no page to lend it a font or a background.
    with matplotlib.rc_context(STYLE | {"svg.fonttype": "path", "pdf.fonttype": 3}):
        figure = _curve(plan)
        figure.set_frameon(True)
        figure.savefig(content, format=file_format, dpi=200, facecolor="white", bbox_inches="tight", pad_inches=0.15)
    return content.getvalue()


def _curve(plan: SizePlan) -> Figure:
    canvas = Canvas(5.5, 3.4, left=0.45, top=0.3, bottom=0.5)
    axes = canvas.panel(0, 0.96)
    axes.set(xlim=(0, plan.sizes[-1]), ylim=(0, 1.02))
    for need in plan.needs:
        colour, style = LINES[need.supposition]
        axes.plot(plan.sizes, need.curve, style, color=colour, linewidth=1.4, label=_label(plan, need))
        if need.rows:
            axes.plot(need.rows, plan.chance, "o", color=colour, markersize=3.5)
    axes.axhline(plan.chance, color=GREY, linewidth=0.6)
    leading = plan.needs[plan.leading]
    if leading.rows:
        axes.vlines(leading.rows, 0, plan.chance, color=GREY, linewidth=0.6, linestyles=":")
        time = f", {counted(leading.days, 'day')}" if leading.days else ""
        write(axes, leading.rows, 0, f"{leading.rows:,} {plan.noun}{time}", shift=(4, 6), size=8)
    axes.legend(title="True difference", loc="upper left", bbox_to_anchor=(1.01, 1), alignment="left", frameon=False)
    x_axis(axes, f"{plan.noun.capitalize()} in all", most=8)
    write(axes, 0, 1, "Chance of a verdict", on="axes fraction", shift=(0, 6), size=9)
    y_axis(axes, ticks={share / 100: f"{share}%" for share in range(0, 101, 20)})
    return canvas.figure
