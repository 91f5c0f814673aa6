"""Processes that run the workflow's scripts and stay alive between jobs.

Importing PyMC and building the models' functions takes longer than fitting a typical dataset.
Snakemake's `script:` would pay that in every job; a worker pays it once.
"""

import gc
import os
import runpy
import threading
import time
import traceback
import warnings
from functools import cache
from pathlib import Path
from queue import LifoQueue
from typing import Any

from bayesbrief.errors import InputError, in_full, private
from bayesbrief.resources import SHIPPED
from bayesbrief.workflow.collector import importing

_ENVIRONMENT = {
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"), "1"),
    # glibc would hand NumPy's short-lived arrays back to the kernel and fault them in again on every call.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(128 << 20),
}


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def describe(error: Exception) -> str:
    """For the user, with its private parts marked. A library's message may quote any cell or path."""
    if isinstance(error, InputError):
        return error.marked
    cause = "The run hit" if isinstance(error, OSError | MemoryError) else "A fault in bayesbrief:"
    public = ""
    if isinstance(error, OSError) and error.errno:
        is_in_study = isinstance(error.filename, str | Path) and not Path(error.filename).is_absolute()
        public = f": {os.strerror(error.errno)}" + (f" in {Path(error.filename).parent}/" if is_in_study else "")
    return f"{cause} {type(error).__name__}{private(f': {error}', public)}."


class Workers:
    """At most one per core, started on demand. Each has its own executor, so a crash fails only its own job."""

    def __init__(self, gc_threshold: int) -> None:
        self._gc_threshold = gc_threshold
        self._vacate()

    def run(self, script: str, log: Path, **arguments: Any) -> Any:
        """What `main(**arguments)` returns, of a file in scripts/. If it fails, any traceback is in `log`."""
        from loky import BrokenProcessPool

        worker = self._idle.get() or self._start()
        try:
            result, problem = worker.submit(_run_script, script, log, arguments).result()
        except BrokenProcessPool:
            worker, problem = None, "The job's process died, most likely for lack of memory."
        finally:
            self._idle.put(worker)
        if problem:
            raise InputError(problem)
        return result

    def warm_up(self, script: str) -> None:
        """Start on a script's imports while other work goes on."""
        worker = self._idle.get() or self._start()
        worker.submit(_preload, script)
        self._idle.put(worker)

    def stop(self) -> None:
        """Later jobs get new workers."""
        for worker in self._all:
            worker.shutdown(wait=False, kill_workers=True)  # side by side; Python waits for them at its exit
        self._vacate()

    def _vacate(self) -> None:
        self._idle: LifoQueue[Any] = LifoQueue()
        self._all: list[Any] = []
        for _ in range(available_cores()):
            self._idle.put(None)

    def _start(self) -> Any:
        from loky import ProcessPoolExecutor  # which a worker, or a dry run, need not import

        # loky replaces a worker that has grown, as one does after NUTS. No job is lost, so nobody need hear of it.
        warnings.filterwarnings("ignore", "A worker was restarted", UserWarning)
        arguments = os.getpid(), self._gc_threshold
        self._all.append(ProcessPoolExecutor(1, initializer=_set_up, initargs=arguments, env=_ENVIRONMENT))
        return self._all[-1]


def _set_up(parent: int, gc_threshold: int) -> None:
    gc.set_threshold(gc_threshold)
    _follow_parent(parent)


def _follow_parent(parent: int) -> None:
    """If Snakemake is killed, its workers must not write on behind the next run's back."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@cache
def _load(script: str) -> dict[str, Any]:
    with importing():
        return runpy.run_path(str(SHIPPED / "scripts" / script))


def _preload(script: str) -> None:
    if warm_up := _load(script).get("warm_up"):
        with importing():
            warm_up()


def _run_script(script: str, log: Path, arguments: dict[str, Any]) -> tuple[Any, str | None]:
    result, problem, details = None, None, ""
    with warnings.catch_warnings(record=True) as warned:
        try:
            result = _load(script)["main"](**arguments)
        except InputError as error:
            problem = error.marked
        except Exception as error:
            problem = f"{describe(error)} See {log}."
            details = traceback.format_exc()
    lines = [*(f"{each.category.__name__}: {each.message}" for each in warned), details, in_full(problem or "")]
    try:
        log.write_text("\n".join(filter(None, lines)), encoding="utf-8")
    except OSError as error:
        return None, problem or f"Cannot write {log}: {error.strerror}."
    return result, problem
