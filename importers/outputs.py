"""Writing a layout in the format that a file's suffix asks for."""

from pathlib import Path

from netcore.errors import InputError
from netcore.files import write_text
from netcore.layout.layout import Layout

SUFFIXES = (".json", ".geojson", ".graphml", ".dxf", ".svg")


def write(layout: Layout, target: Path, original: Path | None) -> None:
    suffix = target.suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(
            f"Cannot write a layout as {target}: its name must end in one of {', '.join(SUFFIXES)}."
        )
    if original and original.suffix.lower() == ".json":
        original = None
    if suffix in (".dxf", ".svg"):
        _write_drawing(layout, target, original)
    elif suffix == ".json":
        from netcore.layout import store

        write_text(target, store.to_json(layout))
    else:
        from netcore.layout import export

        to_text = export.to_geojson if suffix == ".geojson" else export.to_graphml
        write_text(target, to_text(layout))


def _write_drawing(layout: Layout, target: Path, original: Path | None) -> None:
    from .formats import write_drawing
    from .writeback.overlay import beneath, overlay

    if original and not original.exists():
        original = None
    # Without the original's path, a file of its name has to be taken for it.
    if target.exists() and (
        target.samefile(original) if original else target.name == layout.source.file
    ):
        raise InputError(
            f"{target} is the drawing that this layout came from, which is never overwritten. "
            f"Choose another name, such as {target.stem}-network{target.suffix}."
        )
    write_drawing(overlay(layout), target, backdrop=beneath(layout), original=original)
