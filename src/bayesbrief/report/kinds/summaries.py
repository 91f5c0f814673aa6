"""Words for means, SDs and sizes in place of rows."""

from typing import TYPE_CHECKING

from bayesbrief.report.words.voice import Voice
from bayesbrief.results.comparison import AnyComparison

if TYPE_CHECKING:
    from bayesbrief.report.figures.canvas import Picture


class SummariesVoice(Voice):
    @property
    def read_as(self) -> str:
        return "The data give only averages, spreads and sizes, not single values."

    @property
    def methods(self) -> str:
        return (
            "The data were means, SDs and sizes, which are sufficient for these models; LOO and WAIC also take the "
            "values behind them to be Normal."
        )

    @property
    def observed_table(self) -> tuple[list[str], list[list[str]]] | None:
        rows = []
        for group in self.results.groups:
            like = (0, (group.sd or 0) / group.n**0.5)
            mean, sd = ("–" if each is None else self.unstepped.number(each, like) for each in (group.mean, group.sd))
            rows.append([self.name(group.label), f"{group.n:,}", mean, sd])
        return ["Group", "n", "Mean", "SD"], rows

    def picture(self, comparison: AnyComparison) -> tuple[Picture, str] | None:
        from bayesbrief.report.figures.means import means_figure

        return None if self.relation == "slope" else means_figure(self, comparison)


VOICE = SummariesVoice
