"""Own models with nothing to contrast. Their page is worded in words/choice.py."""

from typing import ClassVar

from bayesbrief.report.sentences import choice
from bayesbrief.report.sentences.catalogue import say
from bayesbrief.report.words.voice import Voice
from bayesbrief.results.choice import Choice, Ranking
from bayesbrief.results.models import ModelRow


class ChoiceVoice(Voice):
    findings: ClassVar = {"bent_line": choice.MISFITS}

    @property
    def choice(self) -> Choice:
        assert self.results.choice
        return self.results.choice

    @property
    def ranking(self) -> Ranking:
        assert self.results.ranking
        return self.results.ranking

    @property
    def leaders(self) -> list[str]:
        """The best, and those tied with it."""
        return [self.choice.best, *self.choice.tied_with] if self.choice.best else []

    def row_of(self, model: str) -> ModelRow:
        return next(row for row in self.results.models if row.name == model)

    @property
    def read_as(self) -> str:
        if self.results.kind not in choice.READ_AS:
            return super().read_as
        return say(choice.READ_AS, self.results.kind)

    @property
    def axis_label(self) -> str:
        return say(choice.ANSWER_AXIS, outcome=self.outcome_name) if self.ranking.answers else super().axis_label

    @property
    def step(self) -> float:
        return 1

    @property
    def per_unit(self) -> float:
        return 1 if self.ranking.answers else super().per_unit


VOICE = ChoiceVoice
