"""Remake the manual's pictures from the examples: `./run python docs/pictures/make.py`. Needs pdftoppm (Poppler)."""

import io
import subprocess
from pathlib import Path

from PIL import Image

import bayesbrief
from bayesbrief.config.yaml_text import parse_yaml

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
SHOWN = (
    "smart_drug",
    "exercise",
    "plant_growth",
    "sleep",
    "fuel_by_weight",
    "seedlings",
    "satisfaction",
    "river_lead",
    "subscriptions",
    "latency_p95",
    "checkout",
    "bike_hires",
)


def page_one(pdf: bytes) -> Image.Image:
    command = ["pdftoppm", "-png", "-r", "80", "-singlefile", "-"]
    png = subprocess.run(command, input=pdf, stdout=subprocess.PIPE, check=True).stdout
    return Image.open(io.BytesIO(png)).quantize(64, Image.Quantize.FASTOCTREE)  # a palette keeps the file small


def main() -> None:
    examples = {}
    for config in (ROOT / "config.yaml", *ROOT.glob("examples/*.yaml")):
        examples |= parse_yaml(config.read_text(), config.name)["analyses"]
    for name in SHOWN:
        keys = examples[name] | {"data": ROOT / examples[name]["data"]}
        result = bayesbrief.compare(name=name, **keys)
        page_one(result.document.pdf).save(HERE / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()
