"""How a comparison of slopes is worded. It takes the lead over the voice of the kind of outcome."""

from typing import TYPE_CHECKING, ClassVar

from bayesbrief.report.sentences import page_one, slopes
from bayesbrief.report.sentences.catalogue import Slot, say
from bayesbrief.report.words.headline import each_step
from bayesbrief.report.words.voice import Voice
from bayesbrief.results.comparison import AnyComparison, Compared, Comparison

if TYPE_CHECKING:
    from bayesbrief.report.figures.canvas import Picture


class SlopesVoice(Voice):
    questions: ClassVar[Slot] = slopes.QUESTION
    closings: ClassVar[Slot] = page_one.CLOSING

    def openings(self, comparison: Compared) -> Slot:
        return slopes.OPENINGS

    def own_values(self, comparison: Compared) -> dict[str, object]:
        predictor = self.settings.predictor or ""
        values = super().own_values(comparison) | {"predictor": self.quoted(predictor)}
        if not isinstance(comparison, Comparison):
            return values
        own, other = (self._signed(each, comparison) for each in (comparison.levels.group, comparison.levels.baseline))
        subject = say(slopes.SUBJECT, self.layout.voice, self.layout.scale, **values | {"outcome": self.outcome})
        return values | {
            "subject": subject,
            "each_step": each_step(self, predictor),
            "trends": say(slopes.TRENDS, own=own, other=other),
        }

    def further_sentences(self, comparison: Comparison) -> list[str]:
        is_straight = self._is_straight(comparison)
        return [] if is_straight else [say(slopes.CURVED, predictor=self.quoted(self.settings.predictor or ""))]

    @property
    def methods(self) -> str:
        is_straight = self._is_straight(self.results.comparisons[self.results.featured])
        return f"{say(slopes.METHODS, 'straight' if is_straight else None)} {super().methods}".strip()

    @property
    def effect_name(self) -> str | None:
        return (name := super().effect_name) and f"{name}: difference per unit"

    def picture(self, comparison: AnyComparison) -> "tuple[Picture, str]":
        from bayesbrief.report.figures.lines import lines_figure

        return lines_figure(self, comparison)

    def _is_straight(self, comparison: Compared) -> bool:
        """Only an effect on a link's scale has a ratio."""
        return comparison.ratio is None

    def _signed(self, slope: float, comparison: Comparison) -> str:
        return ("−" if slope < 0 else "+") + self.first_of_two(slope, comparison.hdi)
