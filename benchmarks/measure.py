"""Wall time and peak memory of a command, with all of its child processes."""

import contextlib
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

CORES = 2
SECONDS_BETWEEN_SAMPLES = 0.25

type Command = Sequence[str | Path]


@dataclass(frozen=True)
class Cost:
    seconds: float
    gigabytes: float  # the highest sum of resident memory over the process tree
    exit_status: int | None = 0  # None if it was stopped at its time limit
    output: str = ""
    evidence_error: float | None = None  # the largest stated error of a log evidence

    @property
    def problem(self) -> str | None:
        if self.exit_status is None:
            return f"stopped after {self.seconds:.0f} s"
        return "failed" if self.exit_status else None


def measure(command: Command, folder: Path, limit: float) -> Cost:
    with tempfile.TemporaryFile() as log:
        started, peak = time.perf_counter(), 0
        with subprocess.Popen(command, cwd=folder, stdout=log, stderr=log, process_group=0) as process:
            try:
                while process.returncode is None and time.perf_counter() - started < limit:
                    peak = max(peak, _resident_bytes(process.pid))
                    with contextlib.suppress(subprocess.TimeoutExpired):
                        process.wait(SECONDS_BETWEEN_SAMPLES)
                seconds, exit_status = time.perf_counter() - started, process.returncode
            finally:
                if process.returncode is None:
                    os.killpg(process.pid, signal.SIGKILL)
        log.seek(0)
        return Cost(seconds, peak / 1e9, exit_status, log.read().decode(errors="replace"))


def _resident_bytes(pid: int) -> int:
    total = 0
    with contextlib.suppress(psutil.Error):  # any of them may end meanwhile
        root = psutil.Process(pid)
        for process in (root, *root.children(recursive=True)):
            total += process.memory_info().rss
    return total
