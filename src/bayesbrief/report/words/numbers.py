"""Numbers as a reader should see them: no false precision and no false certainty."""

from collections.abc import Sequence
from datetime import date
from math import exp, floor, log, log10, tanh

LOG_HIGHEST_ODDS = log(1000)
STRENGTHS = ((100, "overwhelming"), (30, "very strong"), (10, "strong"), (3, "moderate"), (1, "weak"))


def decimals_for(interval: Sequence[float]) -> int:
    """Enough to give the interval's width two digits."""
    width = interval[1] - interval[0] or abs(interval[1]) or 1
    return 1 - floor(log10(width))


def fixed(value: float, decimals: int) -> str:
    """More decimals than asked where rounding would turn something into nothing."""
    if value and round(value, decimals) == 0:
        decimals = -floor(log10(abs(value)))
    text = f"{round(value, decimals) + 0:,.{max(decimals, 0)}f}" if value else "0"
    return (f"{value:.2g}" if decimals > 12 or abs(value) >= 1e18 else text).replace("-", "−")


def rough(value: float, digits: int = 2) -> str:
    """So many significant digits, without trailing zeros."""
    text = fixed(value, digits - 1 - floor(log10(abs(value))) if value else 0)
    return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text


def chance(probability: float) -> str:
    if probability > 0.99:
        return "over 99%"
    return "under 1%" if probability < 0.01 else f"{probability:.0%}"


def from_log_odds(log_odds: float) -> float:
    return (1 + tanh(log_odds / 2)) / 2


def odds(log_factor: float) -> str:
    """For whichever side the factor favours. Rounding never carries it across a threshold of the verdict."""
    if abs(log_factor) > LOG_HIGHEST_ODDS:
        return "more than 1,000 to 1"
    factor = exp(abs(log_factor))
    return f"about {rough(min(factor, 9.9) if factor < 10 else factor)} to 1"


def factor(log_factor: float | None) -> str:
    if log_factor is None:
        return "–"
    if abs(log_factor) > LOG_HIGHEST_ODDS:
        return "over 1,000" if log_factor > 0 else "under 0.001"
    return rough(exp(log_factor), 3)


def strength(log_factor: float) -> str:
    return next(word for least, word in STRENGTHS if abs(log_factor) >= log(least))


def counted(count: float, noun: str) -> str:
    return f"{count:,.0f} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str], most: int = 6) -> str:
    shown = [*items[: most - 1], f"{len(items) - most + 1} others"] if len(items) > most else list(items)
    return shown[0] if len(shown) == 1 else f"{', '.join(shown[:-1])} and {shown[-1]}"


def day(iso: str) -> str:
    when = date.fromisoformat(iso)
    return f"{when.day} {when:%B %Y}"
