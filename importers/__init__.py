"""From a drawing to a checked layout, and from a layout to a file."""

from pathlib import Path

from netcore.layout.layout import Layout

from .settings import ImportSettings

__all__ = ["ImportSettings", "read_layout", "write_layout"]


def read_layout(path: Path, settings: ImportSettings = ImportSettings()) -> Layout:  # noqa: B008
    """The layout in a DXF, an SVG or a layout file, with its findings."""
    from . import pipeline

    if path.suffix.lower() == ".json":
        return pipeline.open_stored(path, settings)
    return pipeline.import_drawing(path, settings)


def write_layout(layout: Layout, target: Path, original: Path | None = None) -> None:
    """Write .json, .geojson, .graphml, .dxf or .svg. `original` is the file that was read."""
    from .outputs import write

    write(layout, target, original)
