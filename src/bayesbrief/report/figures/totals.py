"""Each group's total over what it is measured against."""

from bayesbrief.report.figures.canvas import Picture
from bayesbrief.report.figures.observations import bars_figure, is_of_average_cluster
from bayesbrief.report.kinds.per import PerVoice
from bayesbrief.report.sentences import captions
from bayesbrief.report.sentences.catalogue import say
from bayesbrief.results.comparison import AnyComparison

CAPTION = "Each bar is the {bar}; in brackets, total {amount} over total {exposure}."


def totals_figure(voice: PerVoice, comparison: AnyComparison) -> tuple[Picture, str]:
    quotients = [" ÷ ".join(voice.totals(group)) for group in voice.results.plots.groups]
    picture, bar = bars_figure(voice, comparison, quotients)
    if is_of_average_cluster(voice, comparison):
        return picture, say(captions.RATES, "clustered", cluster=voice.cluster)
    return picture, CAPTION.format(bar=bar, amount=voice.amount, exposure=voice.exposure)
