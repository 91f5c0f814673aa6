"""The fit jobs: files in, files out."""

import pickle
from contextlib import nullcontext
from pathlib import Path

from bayesbrief import import_order, progress  # noqa: F401
from bayesbrief.config.analysis import Analysis
from bayesbrief.data.fingerprint import Fingerprint
from bayesbrief.publish import history
from bayesbrief.publish.atomic import write_atomically
from bayesbrief.publish.authorship import DRAWS_MARK, is_free
from bayesbrief.results.data import DataSource
from bayesbrief.results.fit import FitRecord
from bayesbrief.stages.carry_over import with_earlier_posterior
from bayesbrief.stages.fit import engine_for, fit_analysis
from bayesbrief.stages.load import load_table, read_files
from bayesbrief.stages.prepare import Prepared
from bayesbrief.workflow import nuts_jobs
from bayesbrief.workflow.console import say_left_alone
from bayesbrief.workflow.parsed_files import parsed_once


@progress.stage("reading the data")
def load(
    name: str, analysis: Analysis, files: list[Path], sha256: str, shared: str | None = None
) -> tuple[Prepared, DataSource]:
    """Jobs with the same `shared` key read the files once between them."""
    with parsed_once(shared) if shared else nullcontext() as parsed:
        table = read_files(files, sha256, analysis, parsed)
    if not (last := history.last_entry(name)):
        return load_table(table, files, sha256, analysis)
    return load_table(table, files, sha256, analysis, last.choices, last.results.data)


def sample_some(prepared: Prepared, analysis: Analysis, job: str, output: Path) -> None:
    candidates, engine = {each.name: each for each in prepared.setup.models().candidates}, engine_for(analysis)
    chosen = [candidates[name] for name in nuts_jobs.models_of(analysis, job, list(candidates))]
    fits = {each.name: engine.fit(each.target, each.needs_nuts) for each in progress.counted(chosen, "model")}
    write_atomically(output, pickle.dumps(fits))


def fit_all(
    prepared: Prepared, data: DataSource, analysis: Analysis, finished: list[Path], earlier: Path | None, output: Path
) -> FitRecord:
    if earlier:
        record, rows = (
            FitRecord.model_validate_json(earlier.read_bytes()),
            Fingerprint.read(earlier.with_suffix(".npz")),
        )
        prepared, data = with_earlier_posterior(prepared, data, record, rows)
    fits = {model: fit for path in finished for model, fit in pickle.loads(path.read_bytes()).items()}
    fitted = fit_analysis(prepared, data, analysis, fits)
    if is_free(draws := output.with_name("draws.nc")):
        fitted.draws.attrs[DRAWS_MARK] = 1
        write_atomically(draws, bytes(fitted.draws.to_netcdf(engine="h5netcdf")))
    else:
        say_left_alone(draws)
    write_atomically(output.with_suffix(".npz"), prepared.fingerprint.to_bytes())
    write_atomically(output, fitted.record.model_dump_json().encode())
    return fitted.record
