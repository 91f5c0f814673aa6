"""What a run depends on beside this code. The workflow is inside an installed package, or atop a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).parent
SHIPPED = PACKAGE / "shipped" if (PACKAGE / "shipped").is_dir() else PACKAGE.parents[1]
TEMPLATES = SHIPPED / "templates"

NUMERICAL_LIBRARIES = ("pymc", "pytensor", "bambi", "arviz-stats", "scipy", "numpy", "pandas")
