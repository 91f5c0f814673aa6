"""Why a fit failed its checks."""

from bayesbrief.results.finding import Finding


def failure(case: str, value: float = 0) -> Finding:
    """`value` is the diagnostic that failed. It is kept as text, since it may be infinite."""
    return Finding(code="failed_fit", effect="withhold", case=case, facts={"value": str(float(value))})
