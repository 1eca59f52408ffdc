"""Opening a DXF document, and what it says about itself."""

import codecs
import io
import logging
import re
from collections.abc import Iterable, Iterator

from ezdxf import recover
from ezdxf.audit import AuditError
from ezdxf.document import Drawing as Document
from ezdxf.filemanagement import dxf_stream_info
from ezdxf.layouts.layout import Layout
from ezdxf.lldxf.const import DXFStructureError
from ezdxf.lldxf.tagger import ascii_tags_loader, binary_tags_loader
from ezdxf.lldxf.types import DXFTag

from ..reading import UnreadableError, check_size

# Without a handler, ezdxf's remarks on tags that it ignores would be printed to the user.
logging.getLogger("ezdxf").addHandler(logging.NullHandler())

_RECORD = rb"\n *0\r?\n[A-Z]"
_SURVEY_FOOT = 1200 / 3937
_METRES_PER_UNIT = {
    1: 0.0254,
    2: 0.3048,
    3: 1609.344,
    4: 0.001,
    5: 0.01,
    6: 1.0,
    7: 1000.0,
    8: 2.54e-8,
    9: 2.54e-5,
    10: 0.9144,
    13: 1e-6,
    14: 0.1,
    15: 10.0,
    16: 100.0,
    21: _SURVEY_FOOT,
    22: _SURVEY_FOOT / 12,
    23: _SURVEY_FOOT * 3,
    24: _SURVEY_FOOT * 5280,
}


def open_document(content: bytes) -> Document:
    content = content.removeprefix(codecs.BOM_UTF8)
    _check_whole(content)
    check_size(sum(1 for _ in re.finditer(_RECORD, content)))
    try:
        document = _parse(content)
        document.modelspace()
    except Exception as error:  # ezdxf meets damage with errors of almost every built-in type
        detail = " ".join(str(error).split())[:200].rstrip(".")
        raise UnreadableError(
            f"it is damaged ({detail}). Open it in a CAD program, run AUDIT or RECOVER, "
            "and save it as DXF again."
        ) from error
    if b"$INSUNITS" not in content:
        document.header["$INSUNITS"] = 0  # ezdxf makes up a header, in metres
    return document


def plan_space(document: Document) -> Layout:
    """Model space; or the fullest sheet, if the plan was drawn straight on paper."""
    model = document.modelspace()
    if len(model):
        return model
    return max([model, *document.layouts], key=lambda sheet: len(sheet.query("* !VIEWPORT")))


def metres_per_unit(document: Document) -> float | None:
    return _METRES_PER_UNIT.get(document.header.get("$INSUNITS", 0))


def units_code(metres: float | None) -> int:
    """The header's code for a unit; 0 (no unit) if there is none for it."""
    near = (code for code, size in _METRES_PER_UNIT.items() if abs((metres or 0) / size - 1) < 1e-9)
    return next(near, 0)


def _check_whole(content: bytes) -> None:
    if b"SECTION" not in content:
        raise UnreadableError("it is not a DXF file. Export the plan as DXF from a CAD program.")
    if b"EOF" not in content[max(content.rfind(b"ENDSEC"), 0) :][:4096]:
        raise UnreadableError("it is cut short: its end is missing. Export or copy it again.")


def _parse(content: bytes) -> Document:
    if content.startswith(b"AutoCAD Binary DXF"):
        return Document.load(binary_tags_loader(content))
    if re.search(rb"\nSECTION[ \t]+\r?\n", content):  # ezdxf finds no sections in padded lines
        content = b"\n".join(line.rstrip() for line in content.splitlines())
    try:
        encoding = dxf_stream_info(_lines(content, "ascii")).encoding
        try:
            return Document.read(_lines(content, encoding))
        except DXFStructureError:
            return Document.load(_with_subclasses(ascii_tags_loader(_lines(content, encoding))))
    except (DXFStructureError, ValueError):
        document, repairs = recover.read(io.BytesIO(content), errors="replace")
        # A number that was guessed at, such as 1 for "1,5", would move a wall unnoticed.
        if any(
            fix.code == AuditError.INVALID_FLOATING_POINT_VALUE
            for fix in repairs.fixes + repairs.errors
        ):
            raise
        return document


def _lines(content: bytes, encoding: str) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(content), encoding, errors="replace")


def _with_subclasses(tags: Iterable[DXFTag]) -> Iterator[DXFTag]:
    """Scripts often write LWPOLYLINE without the subclass markers that ezdxf insists on."""
    entity: list[DXFTag] = []
    for tag in tags:
        if tag.code == 0:
            if entity[:1] == [(0, "LWPOLYLINE")] and all(code != 100 for code, _ in entity):
                entity = [
                    *(old for old in entity if old.code in (0, 5)),
                    DXFTag(100, "AcDbEntity"),
                    *(old for old in entity if old.code in (8, 60, 62, 67, 420)),
                    DXFTag(100, "AcDbPolyline"),
                    *(old for old in entity if old.code not in (0, 5, 8, 60, 62, 67, 420)),
                ]
            yield from entity
            entity = []
        entity.append(tag)
    yield from entity
