"""Which of the analyst's own models is best, where they have nothing to contrast."""

from typing import Literal

from bayesbrief.results.base import Frozen, Number
from bayesbrief.results.finding import Finding
from bayesbrief.results.residuals import ResidualPlot, Scatter

type Shape = Literal["line", "categories", "polynomial", "spline", "transformed", "offset"]
type Basis = Literal["probability", "loo"]
type Sureness = Literal["very_sure", "sure", "fairly_sure", "not_sure"]
type Adequacy = Literal["pattern", "uneven", "spread", "shape", "few", "fits"]


class Choice(Frozen):
    best: str | None
    """Null when the verdict is withheld."""
    tied_with: list[str]


class Part(Frozen):
    """How a column enters a term."""

    shape: Shape
    columns: list[str]
    written: str
    size: int
    """The number of coefficients."""


class Term(Frozen):
    parameter: str | None
    """Null for the outcome's own formula."""
    parts: list[Part]
    """None for an intercept, and several for an interaction."""
    varies_by: list[str] = []


class Histogram(Frozen):
    edges: list[float]
    observed: list[float]
    simulated: list[float]


class ModelFit(Frozen):
    """One model against the data."""

    name: str
    formula: list[str]
    link: str
    terms: list[Term]
    parameters: int
    typical_miss: Number
    """The mean absolute error of the prediction for a row that was left out."""
    coverage: float
    """The share of the observations inside the model's central 90%."""
    shape_gap: float
    """The most by which the share of observations below one of the model's quantiles is off."""
    observations: float
    """That the checks of fit rest on."""
    curve: list[tuple[float, float, float, float]]
    """Where the models share their only column: its value, the prediction, and the 5 and 95% points of new rows."""
    predicted: Scatter
    residuals: list[ResidualPlot]
    histogram: Histogram


class Contest(Frozen):
    """What the fit adds to the table of models."""

    basis: Basis
    failure: Finding | None
    fits: list[ModelFit]
    column: str | None
    """The only one that the models use, apart from `scaled_by`, if it holds numbers."""
    scaled_by: list[str] = []
    """The columns of an offset that all share. `data` and the curves are for its typical value."""
    data: Scatter | None
    """The outcome against that column."""
    answers: list[str]
    """What 0, 1, 2, ... stand for, with ordered answers."""

    def fit_of(self, model: str) -> ModelFit:
        return next(fit for fit in self.fits if fit.name == model)


class Ranking(Contest):
    order: list[str]
    """The best first; empty when the verdict is withheld."""
    sureness: Sureness | None = None
    """That the best is better than every other. Null where there is no other."""
    closest: str | None = None
    """The model that the best is least surely ahead of."""
    log_odds: Number = None
    """Posterior odds of the best against that one, where the basis is probability."""
    lead_needed: Number = None
    """The points of LOO by which the best would be clearly ahead of it."""
    simplest: str | None = None
    """Of the best and those tied with it, unless all have as many parameters."""
    adequacy: Adequacy | None = None
    """Of the best: whether its errors follow a pattern, or spread otherwise than it expects."""
    predicts_better: str | None = None
    """A model that is less probable than the best, and yet clearly ahead on LOO."""
    withheld_for: list[Finding] = []
