"""Draws emergency.dxf: `python -m floorflow.samples.emergency.draw [FOLDER]`."""

import argparse
from pathlib import Path

from netcore.files import write_text

from ..drawing.as_dxf import dxf_text
from ..drawing.sheet import extents, layers
from .building import DEPARTMENT


def draw(folder: Path) -> None:
    write_text(folder / "emergency.dxf", dxf_text(layers(DEPARTMENT), extents(DEPARTMENT)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Draw the sample emergency department as DXF.")
    parser.add_argument("folder", nargs="?", type=Path, default=Path(__file__).parent)
    draw(parser.parse_args().folder)
