"""The fit jobs: files in, files out."""

import pickle
from pathlib import Path

from bayesbrief.config.analysis import Analysis
from bayesbrief.data.fingerprint import Fingerprint
from bayesbrief.data.prepare import Prepared, prepare
from bayesbrief.data.reading import read_table
from bayesbrief.data.sources import hash_files, last_modified
from bayesbrief.errors import InputError
from bayesbrief.models import competing_models
from bayesbrief.publish import history
from bayesbrief.publish.atomic import write_atomically
from bayesbrief.records import Record, read_json, to_json
from bayesbrief.stages.carry_over import with_earlier_posterior
from bayesbrief.stages.fit import describe_data, engine_for, fit_analysis


def load(name: str, analysis: Analysis, files: list[Path], sha256: str) -> tuple[Prepared, Record]:
    """The prepared data and their description."""
    table = read_table(files, analysis.read, analysis.columns)
    if hash_files(files) != sha256:
        raise InputError("The data changed while they were being read. The next run will pick that up.")
    last = history.last_results(name)
    prepared = prepare(table, analysis, last and last["inferred"])
    # Touching or copying a file does not make its data any newer.
    is_unchanged = last and last["data"]["sha256"] == sha256 and not last["data"]["has_dates"]
    changed_on = last["data"]["runs_to"] if last and is_unchanged else last_modified(files)
    return prepared, describe_data(prepared, [file.name for file in files], sha256, changed_on)


def sample_one(prepared: Prepared, analysis: Analysis, model: str, output: Path) -> None:
    (candidate,) = (each for each in competing_models(prepared.sample, analysis).candidates if each.name == model)
    write_atomically(output, pickle.dumps({model: engine_for(analysis).fit(candidate.target, candidate.needs_nuts)}))


def fit_all(
    prepared: Prepared, data: Record, analysis: Analysis, finished: list[Path], earlier: Path | None, output: Path
) -> None:
    if earlier:
        record, rows = read_json(earlier), Fingerprint.read(earlier.with_suffix(".npz"))
        analysis = with_earlier_posterior(analysis, prepared, record, rows, record["data"]["sha256"] == data["sha256"])
    fits = {model: fit for path in finished for model, fit in pickle.loads(path.read_bytes()).items()}
    fitted = fit_analysis(prepared, analysis, fits)
    write_atomically(output.with_name("draws.nc"), bytes(fitted.draws.to_netcdf(engine="h5netcdf")))
    write_atomically(output.with_suffix(".npz"), prepared.fingerprint.to_bytes())
    write_atomically(output, to_json(fitted.record | {"data": data}))
