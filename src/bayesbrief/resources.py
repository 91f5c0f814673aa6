"""What a run depends on beside this code. The workflow is inside an installed package, or atop a checkout."""

from importlib.metadata import version
from pathlib import Path
from platform import python_version

PACKAGE = Path(__file__).parent
SHIPPED = PACKAGE / "shipped" if (PACKAGE / "shipped").is_dir() else PACKAGE.parents[1]
TEMPLATES = SHIPPED / "templates"

NUMERICAL_LIBRARIES = ("pymc", "pytensor", "bambi", "arviz-stats", "scipy", "numpy", "pandas")


def library_versions() -> dict[str, str]:
    return {"python": python_version()} | {name: version(name) for name in ("bayesbrief", *NUMERICAL_LIBRARIES)}
