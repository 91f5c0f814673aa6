"""A cost beside its goals, as a row of a table."""

from dataclasses import dataclass

from benchmarks.measure import Cost

type Row = list[str]

HEADER = ["Work", "Seconds", "GB", "Evidence error", "Measured", "Goal", "Met"]


@dataclass(frozen=True)
class Goal:
    wanted: str
    measured: str
    is_met: bool | None  # None if there was nothing to compare with


def faster_than(peer: str, seconds: float | str, ours: Cost, times: float) -> Goal:
    """In place of its seconds, a peer that was not timed has the reason."""
    wanted = f"{times:g}x {peer}"
    if isinstance(seconds, str):
        return Goal(wanted, f"{peer} skipped ({seconds})", None)
    speedup = seconds / ours.seconds
    return Goal(wanted, f"{speedup:.1f}x {peer} ({seconds:.0f} s)", speedup >= times)


def within(times: float, name: str, other: Cost, ours: Cost) -> Goal:
    wanted = f"at most {times:g}x"
    if other.problem:
        return Goal(wanted, f"{name} {other.problem}", None)
    multiple = ours.seconds / other.seconds
    return Goal(wanted, f"{multiple:.1f}x the time of {name} ({other.seconds:.1f} s)", multiple <= times)


def under(gigabytes: float, ours: Cost) -> Goal:
    return Goal(f"under {gigabytes:g} GB", "", ours.gigabytes < gigabytes)


def row(work: str, cost: Cost, *goals: Goal) -> Row:
    measured = cost.problem or ", ".join(goal.measured for goal in goals if goal.measured)
    outcomes = {goal.is_met for goal in goals}
    met = ""
    if cost.problem or False in outcomes:
        met = "no"
    elif outcomes == {True}:
        met = "yes"
    wanted = ", ".join(goal.wanted for goal in goals)
    return [
        work,
        f"{cost.seconds:.1f}",
        f"{cost.gigabytes:.2f}",
        error_text(cost.evidence_error),
        measured,
        wanted,
        met,
    ]


def error_text(error: float | None) -> str:
    return "" if error is None else f"{error:.3f}"
