"""Reading and writing drawings. Only dxf and svg know the formats; they share the rest."""

import gc
import gzip
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from netcore.errors import InputError
from netcore.files import atomic_path
from netcore.layout.drawing import Drawing

from .reading import MAX_BYTES, TRIM, UnreadableError
from .writing import layer_keys

_FORMATS = {".dxf": "DXF", ".svg": "SVG", ".svgz": "SVG"}
_SIGNATURES = {
    "DWG": rb"AC[12][0-9.]{3}",
    "PDF": rb"%PDF",
    "picture": rb"\x89PNG|\xff\xd8\xff|GIF8|II\*\x00|MM\x00\*|RIFF....WEBP|BM....\x00\x00",
    "archive": rb"PK\x03\x04",
    "DXF": rb"AutoCAD Binary DXF|(\xef\xbb\xbf)?\s*(999\s|0\s+SECTION)",
    "SVG": rb"(\xef\xbb\xbf)?\s*<(\?xml.*?<)?(svg|!DOCTYPE svg)",
}
_CONVERSIONS = {
    "DWG": "it is a DWG file. Save it as DXF in your CAD program (SAVEAS or DXFOUT), "
    "or convert it with the ODA File Converter.",
    "PDF": "it is a PDF. Ask for the plan as DXF, or open the PDF in Inkscape and save it as SVG.",
    "picture": "it is a picture, which has no lines to read. Ask for the plan as DXF or SVG, "
    "or draw the network over the picture in Inkscape and save that as SVG.",
    "archive": "it is a zip archive or an office document. Unpack it, or export DXF or SVG.",
}


def read_drawing(path: Path) -> Drawing:
    """The drawing in a DXF or SVG file, in the file's own unit, with y up."""
    with _naming(path), collector_paused():
        kind, content = _load(path)
        if kind == "DXF":
            from .dxf.reader import read_dxf

            return read_dxf(content)
        from .svg.reader import read_svg

        return read_svg(content)


def write_drawing(
    added: Drawing, target: Path, *, backdrop: Drawing, original: Path | None
) -> None:
    """Write `added` over the original, if that has the target's format, or else over `backdrop`.

    Both are in the drawing's unit. Layers beneath give way to added layers of the same names.
    """
    kind = _FORMATS.get(target.suffix.lower())
    if kind is None:
        raise InputError(f"Cannot write {target} as a drawing. End its name in .dxf or .svg.")
    if original and original.exists() and target.exists() and target.samefile(original):
        raise InputError(
            f"{target} is the drawing that was read. Choose another name for the copy."
        )
    if kind == "DXF":
        from .dxf.writer import encode
    else:
        from .svg.writer import encode
    with _naming(original or target):
        if original and _FORMATS.get(original.suffix.lower()) == kind:
            content = encode(added, _load(original)[1])
        else:
            content = encode(added, _without_layers_of(added, backdrop))
    with atomic_path(target) as scratch:
        packed = target.suffix.lower() == ".svgz"
        scratch.write_bytes(gzip.compress(content, mtime=0) if packed else content)


def _without_layers_of(added: Drawing, backdrop: Drawing) -> Drawing:
    taken = layer_keys(added)
    return replace(
        backdrop,
        shapes=tuple(s for s in backdrop.shapes if s.origin.layer.lower() not in taken),
        texts=tuple(t for t in backdrop.texts if t.origin.layer.lower() not in taken),
    )


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except UnreadableError as error:
        raise InputError(f"Cannot read {path}: {error}") from error


@contextmanager
def collector_paused() -> Iterator[None]:
    """Reading makes millions of objects and little garbage; looking for it wastes time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _load(path: Path) -> tuple[str, bytes]:
    """The file's format and its content."""
    content = _content(path)
    if not content or content.isspace():
        raise UnreadableError("it is empty. Export the plan again as DXF or SVG.")
    named = _FORMATS.get(path.suffix.lower())
    head = content[:4096]
    found = next((kind for kind, sign in _SIGNATURES.items() if re.match(sign, head, re.S)), named)
    if found is None:
        raise UnreadableError("it is neither DXF nor SVG. Export the plan in one of those formats.")
    if found in _CONVERSIONS:
        raise UnreadableError(_CONVERSIONS[found])
    if found != named:
        better = path.with_suffix(f".{found.lower()}").name
        raise UnreadableError(f"it holds {found}, but its name says otherwise. Rename it {better}.")
    return found, content


def _content(path: Path) -> bytes:
    if path.is_dir():
        raise UnreadableError("it is a folder. Name a DXF or SVG file in it.")
    try:
        with path.open("rb") as file:
            packed = file.peek(2).startswith(b"\x1f\x8b")
            content = (gzip.GzipFile(fileobj=file) if packed else file).read(MAX_BYTES + 1)
    except FileNotFoundError as error:
        raise UnreadableError("there is no such file. Check its name and folder.") from error
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise UnreadableError("it is cut short or damaged. Export or copy it again.") from error
    except OSError as error:
        raise UnreadableError(f"{error.strerror}. Check that you can open it.") from error
    if len(content) > MAX_BYTES:
        raise UnreadableError(f"it is larger than {MAX_BYTES // 2**20} MB, the limit. {TRIM}")
    return content
