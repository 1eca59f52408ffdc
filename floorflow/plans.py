"""Reading a plan, and writing its layout."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Literal

from floorflow import importers, render
from netcore.layout.layout import Layout

File = str | PathLike[str]
Mode = Literal["auto", "drawn", "derived"]


def read_plan(
    file: File,
    *,
    scale: float | None = None,
    units: str | None = None,
    mode: Mode = "auto",
    network_layers: str | Sequence[str] = (),
) -> Layout:
    """The network in a DXF or SVG drawing, or in a layout file, with its `findings`.

    `scale` is metres per unit of the drawing; `units` says the same by name, such as "mm".
    """
    layers = (network_layers,) if isinstance(network_layers, str) else tuple(network_layers)
    return importers.read_layout(Path(file), importers.ImportSettings(scale, units, mode, layers))


def write_plan(layout: Layout, file: File, *, original: File | None = None) -> None:
    """Write .json, .geojson, .graphml, .dxf, .svg or .png.

    `original` is the drawing that was read. A file of its format then keeps all of its content.
    """
    target = Path(file)
    if target.suffix.lower() == ".png":
        render.save_plan(layout, target)
    else:
        importers.write_layout(layout, target, None if original is None else Path(original))
