"""The settings as they are published."""

from typing import Any

from pydantic import ConfigDict

from bayesbrief.config.analysis import Visit, Wording


class Settings(Wording):
    """The keys that later stages read. The others pass through unchecked, since `where` may hold hashes."""

    model_config = ConfigDict(extra="allow")

    outcome: str | None
    subject: str | None
    predictor: str | None = None
    by: str | None = None
    before: str | None
    visit: Visit | None
    target: float | None
    covariates: list[str]
    ignore: list[str] = []
    prior: dict[str, Any]
    models: dict[str, Any]

    @property
    def prior_from(self) -> str | None:
        return self.prior["from"]
