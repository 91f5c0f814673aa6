"""Wall time and peak memory of commands, each with all of its child processes."""

import contextlib
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

CORES = 2


@dataclass(frozen=True)
class Cost:
    seconds: float
    gigabytes: float  # the highest sum of resident memory over the process tree, sampled four times a second


def measure(commands: Sequence[Sequence[str | Path]], folder: Path) -> Cost:
    """Runs up to CORES of the commands at a time."""
    waiting, peak, started, sampled = list(commands), 0, time.perf_counter(), 0.0
    running: list[subprocess.Popen[bytes]] = []
    with tempfile.TemporaryFile() as log:
        while waiting or running:
            while waiting and len(running) < CORES:
                running.append(subprocess.Popen(waiting.pop(0), cwd=folder, stdout=log, stderr=log))
            time.sleep(0.02)
            if time.perf_counter() - sampled > 0.25:
                peak, sampled = max(peak, _resident_bytes()), time.perf_counter()
            for process in [each for each in running if each.poll() is not None]:
                running.remove(process)
                if process.returncode:
                    log.seek(0)
                    raise SystemExit(f"{process.args!r} failed:\n{log.read().decode()[-3000:]}")
    return Cost(time.perf_counter() - started, peak / 1e9)


def _resident_bytes() -> int:
    total = 0
    for child in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            total += child.memory_info().rss
    return total
