"""The fit jobs: files in, files out."""

import pickle
from pathlib import Path

from bayesbrief.config.analysis import Analysis
from bayesbrief.data.binned import binned
from bayesbrief.data.fingerprint import Fingerprint
from bayesbrief.models import competing_models
from bayesbrief.publish import history
from bayesbrief.publish.atomic import write_atomically
from bayesbrief.publish.authorship import DRAWS_MARK, is_free
from bayesbrief.records import Record, read_json, to_json
from bayesbrief.stages.carry_over import with_earlier_posterior
from bayesbrief.stages.fit import engine_for, fit_analysis
from bayesbrief.stages.load import load_files
from bayesbrief.stages.prepare import Prepared
from bayesbrief.workflow.console import say_left_alone


def load(name: str, analysis: Analysis, files: list[Path], sha256: str) -> tuple[Prepared, Record]:
    """The prepared data and their description."""
    return load_files(files, sha256, analysis, history.last_results(name))


def sample_one(prepared: Prepared, analysis: Analysis, model: str, output: Path) -> None:
    (candidate,) = (each for each in competing_models(prepared.sample, analysis).candidates if each.name == model)
    write_atomically(output, pickle.dumps({model: engine_for(analysis).fit(candidate.target, candidate.needs_nuts)}))


def fit_all(
    prepared: Prepared, data: Record, analysis: Analysis, finished: list[Path], earlier: Path | None, output: Path
) -> None:
    if earlier:
        record, rows = read_json(earlier), Fingerprint.read(earlier.with_suffix(".npz"))
        analysis = with_earlier_posterior(analysis, prepared, record, rows, record["data"]["sha256"] == data["sha256"])
        # Rounded, so that the last digits of another machine's arithmetic do not count as a change.
        carried = {"centre": analysis.prior.effect_centre, "width": analysis.prior.effect_width}
        data = data | {"carried_prior": {key: float(f"{value:.4g}") for key, value in carried.items()}}
    fits = {model: fit for path in finished for model, fit in pickle.loads(path.read_bytes()).items()}
    fitted = fit_analysis(prepared, analysis, fits)
    if is_free(draws := output.with_name("draws.nc")):
        fitted.draws.attrs[DRAWS_MARK] = 1
        write_atomically(draws, bytes(fitted.draws.to_netcdf(engine="h5netcdf")))
    else:
        say_left_alone(draws)
    write_atomically(output.with_suffix(".npz"), prepared.fingerprint.to_bytes())
    write_atomically(output, to_json(fitted.record | {"data": data, "binned": binned(prepared.sample)}))
