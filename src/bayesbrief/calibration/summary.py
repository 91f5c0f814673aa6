"""The parts of the study, pooled by outcome and by design."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from datetime import date

import numpy as np
from scipy import stats

from bayesbrief.calibration.grid import CELLS, Cell
from bayesbrief.calibration.rates import detection, rate, rate_of, rates
from bayesbrief.calibration.scenarios import SCENARIOS, Part, Run
from bayesbrief.calibration.targets import targets
from bayesbrief.results.study import Alarm, Data, Ranks, Rates, Study


def summarise(parts: list[Part], size: str, today: date) -> Study:
    runs: Part = defaultdict(list)
    for part in parts:
        for name, found in part.items():
            runs[name] += found
    plain, clustered = [cell for cell in CELLS if not cell.clusters], [cell for cell in CELLS if cell.clusters]

    def pooled(chosen: list[Cell], data_of: Callable[[Cell], Data]) -> list[Rates]:
        null: dict[Data, list[Run]] = defaultdict(list)
        shifted: dict[Data, list[Run]] = defaultdict(list)
        for cell in chosen:
            (shifted if cell.shift else null)[data_of(cell)] += runs[cell.name]
        return [rates(data, null[data], shifted[data]) for data in null]

    described = {each: Data(**asdict(each)) for each in SCENARIOS}
    study = Study(
        size=size,
        produced=today.isoformat(),
        targets=[],
        overall=pooled(CELLS, lambda _: Data())[0],
        outcomes=pooled(plain, lambda cell: Data(outcome=cell.outcome)),
        designs=pooled(plain, lambda cell: Data(design=cell.layout)),
        clusters=pooled(clustered, lambda cell: Data(design=cell.layout, clusters=cell.clusters)),
        outcomes_in_clusters=pooled(clustered, lambda cell: Data(outcome=cell.outcome, design="any_clusters")),
        cells=pooled(CELLS, _outcome_and_design),
        alarms=list(_alarms(runs)),
        scenarios=[
            rates(data, [], runs[each.name]) if each.shift else rates(data, runs[each.name], [])
            for each, data in described.items()
        ],
        detection=[
            detection(data, runs[replace(each, shift=0).name], runs[each.name])
            for each, data in described.items()
            if each.measures_power and each.shift
        ],
        ranks=[_ranks(name, [run[name] for run in runs["ranks"]]) for name in runs["ranks"][0]],
    )
    with_no_difference = [run for cell in CELLS if not cell.shift for run in runs[cell.name]]
    segments = rate_of(with_no_difference, lambda run: run["claims_segment"])
    return study.changed(targets=list(targets(study, rate(runs["looks"]), segments)))


def _outcome_and_design(cell: Cell) -> Data:
    return Data(outcome=cell.outcome, design=cell.layout)


def _alarms(runs: Part) -> Iterator[Alarm]:
    places: dict[tuple[str, bool], Counter[Data]] = defaultdict(Counter)
    for cell in CELLS:
        for run in runs[cell.name]:
            for withholds, codes in ((True, run["withheld_for"]), (False, run["cautions"])):
                for code in codes:
                    places[code, withholds][_outcome_and_design(cell)] += 1
    for (code, withholds), counts in sorted(places.items(), key=lambda item: -item[1].total()):
        yield Alarm(code=code, withholds=withholds, runs=counts.total(), most_often=counts.most_common(1)[0][0])


def _ranks(quantity: str, ranks: list[float]) -> Ranks:
    counts, _ = np.histogram(ranks, 10, (0, 1))
    return Ranks(quantity=quantity, p_uniform=stats.kstest(ranks, "uniform").pvalue, counts=counts.tolist())
