"""How a comparison of slopes is worded. It takes the lead over the voice of the kind of outcome."""

from typing import TYPE_CHECKING, ClassVar

from bayesbrief.report.sentences import page_one, slopes
from bayesbrief.report.sentences.catalogue import Slot, say
from bayesbrief.report.words.headline import each_step, predictor_name
from bayesbrief.report.words.levels import both_levels
from bayesbrief.report.words.voice import Voice
from bayesbrief.results.comparison import AnyComparison, Compared, Comparison

if TYPE_CHECKING:
    from bayesbrief.report.figures.canvas import Picture


class SlopesVoice(Voice):
    questions: ClassVar[Slot] = slopes.QUESTION

    def openings(self, comparison: Compared) -> Slot:
        return slopes.OPENINGS

    def closings(self, comparison: Compared) -> Slot:
        return page_one.CLOSING

    def own_values(self, comparison: Compared) -> dict[str, object]:
        predictor = self.settings.predictor or ""
        values = super().own_values(comparison) | {"predictor": predictor_name(self, predictor)}
        if not isinstance(comparison, Comparison):
            return values
        own, other = (self._trend(each, comparison) for each in both_levels(self, comparison))
        subject = say(slopes.SUBJECT, self.layout.voice, self.layout.scale, **values | {"outcome": self.outcome})
        return values | {
            "subject": subject,
            "each_step": each_step(self, predictor),
            "own_trend": own,
            "other_trend": other,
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

    def picture(self, comparison: AnyComparison) -> tuple[Picture, str]:
        from bayesbrief.report.figures.lines import lines_figure

        return lines_figure(self, comparison)

    def _is_straight(self, comparison: Compared) -> bool:
        """Only an effect on a link's scale has a ratio."""
        return comparison.ratio is None

    def _trend(self, slope: float, comparison: Comparison) -> str:
        tags = "rises" if slope > 0 else None, "falls" if slope < 0 else None
        return say(slopes.TREND, *tags, size=self.gap(slope, comparison.hdi))
