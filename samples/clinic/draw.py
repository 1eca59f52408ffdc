"""Draws clinic.dxf and clinic.svg: `python -m floorflow.samples.clinic.draw [FOLDER]`.

floorflow's own writers play no part, so the two files are independent input for its readers.
"""

import argparse
from pathlib import Path

from netcore.files import write_text

from ..drawing.as_dxf import dxf_text
from ..drawing.as_svg import svg_text
from ..drawing.sheet import extents, layers
from .building import CLINIC


def draw(folder: Path) -> None:
    sheet = layers(CLINIC)
    write_text(folder / "clinic.dxf", dxf_text(sheet, extents(CLINIC)))
    write_text(folder / "clinic.svg", svg_text(sheet, extents(CLINIC)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Draw the sample clinic as DXF and as SVG.")
    parser.add_argument("folder", nargs="?", type=Path, default=Path(__file__).parent)
    draw(parser.parse_args().folder)
