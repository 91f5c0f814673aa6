from pathlib import Path

from bayesbrief.calibration.simulation import simulate_part
from bayesbrief.publish.atomic import write_atomically
from bayesbrief.results.base import to_json


def main(size: str, part: str, output: str) -> None:
    write_atomically(Path(output), to_json(simulate_part(part, size)))
