"""DXF text without its formatting codes, and where the middle of it is."""

import cmath
import math
import re
from collections.abc import Callable
from typing import Any

from ezdxf.enums import MTextParagraphAlignment as Alignment
from ezdxf.lldxf.encoding import decode_mif_to_unicode
from ezdxf.math import OCS, Vec3
from ezdxf.tools.text import MTextContext, MTextParser, TokenType, caret_decode, plain_text

from netcore.layout.drawing import Text

from ..flattening import Affine, text_width
from .outlines import plane

LINE_PITCH = 5 / 3
"""From one baseline of an MTEXT to the next, in text heights."""

_SPACING = {
    TokenType.SPACE: " ",
    TokenType.NBSP: " ",
    TokenType.TABULATOR: " ",
    TokenType.NEW_PARAGRAPH: "\n",
    TokenType.NEW_COLUMN: "\n",
}
_SIDES: dict[int, int] = {Alignment.LEFT: 0, Alignment.CENTER: 1, Alignment.RIGHT: 2}
_NAME_TAGS = re.compile(
    r"name|nom(?!er)|naam|navn|nazwa|bezeichnung|имя|назв|наимен|名", re.IGNORECASE
)
_PLACE_TAGS = re.compile(r"room|raum|space|node|label|title|помещ", re.IGNORECASE)
_MEASURE_TAGS = re.compile(
    r"area|fl(ä|ae)che|surf|площ|面积|height|width|length|depth|level|perim", re.IGNORECASE
)


def unescaped(raw: str) -> str:
    """Old DXF versions spell letters outside their code page as \\U+0421 or \\M+5D7DF."""
    if "\\" not in raw:
        return raw
    raw = re.sub(
        r"\\\\|\\[Uu]\+([0-9A-Fa-f]{4})|(\\M\+[1-5][0-9A-F]{4})",
        lambda m: chr(int(m[1], 16)) if m[1] else decode_mif_to_unicode(m[0]),
        raw,
    )
    return raw.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def attribute_name(attributes: list[Any]) -> str:
    """The attribute of an insert that is most likely its name."""
    values = [
        (unescaped(attribute.dxf.get("tag", "")), " ".join(text.text.split()))
        for attribute in attributes
        for text in _single_line(attribute)
    ]
    names = [pair for pair in values if pair[1] and not _MEASURE_TAGS.search(pair[0])]
    names.sort(key=lambda pair: (not _NAME_TAGS.search(pair[0]), not _PLACE_TAGS.search(pair[0])))
    return names[0][1] if names else ""


def _cleaned(text: str) -> str:
    lines = (re.sub(r"[\x00-\x1f]", " ", line).strip() for line in text.split("\n"))
    return "\n".join(filter(None, lines))


def _single_line(entity: Any) -> list[Text]:
    if getattr(entity, "has_embedded_mtext_entity", False):
        return _mtext(entity.virtual_mtext_entity())
    dxf = entity.dxf
    content = _cleaned(plain_text(_with_numbered_letters(unescaped(dxf.text))))
    anchor, height, angle = dxf.insert, dxf.height, math.radians(dxf.rotation)
    across = {0: 0.5, 2: -0.5}.get(dxf.halign, 0.0) * text_width(content) * height * dxf.width
    up = 0.0 if dxf.halign == 4 else {0: 0.5, 1: 0.8, 3: -0.5}.get(dxf.valign, 0.0) * height
    if (dxf.halign or dxf.valign) and dxf.hasattr("align_point"):
        anchor = dxf.align_point
        if dxf.halign in (3, 5):  # fitted between two points
            anchor, angle = dxf.insert.lerp(anchor), (anchor - dxf.insert).angle
    backward, upside_down = dxf.text_generation_flag & 2, dxf.text_generation_flag & 4
    offset = complex(-across if backward else across, -up if upside_down else up)
    text = _placed(content, anchor, angle, offset, height)
    return [(plane(entity, anchor.z) or Affine()).move_text(text)]


def _with_numbered_letters(raw: str) -> str:
    return re.sub(r"%%([0-9]{3})", lambda match: chr(int(match[1])), raw)


def _placed(content: str, anchor: Vec3, angle: float, offset: complex, height: float) -> Text:
    centre = complex(anchor.x, anchor.y) + offset * cmath.rect(1, angle)
    return Text(content, (centre.real, centre.imag), height, math.degrees(angle))


def _formatted(raw: str, height: float) -> tuple[str, float, int]:
    """The plain text of MTEXT content, with its first word's height and paragraph alignment."""
    if not re.search(r"[\\{}^%]", raw):
        return raw, height, 0
    start = MTextContext()
    start.cap_height = height
    first = None
    pieces: list[str] = []
    for token in MTextParser(unescaped(raw), start):
        if token.type == TokenType.WORD:
            first = first or token.ctx
            pieces.append(token.data)
        elif token.type == TokenType.STACK:
            pieces.append(_stacked(token.data[0], token.data[1], after="".join(pieces[-1:])))
        else:
            pieces.append(_SPACING.get(token.type, ""))
    first = first or start
    return "".join(pieces), first.cap_height or height, first.paragraph.align


def _stacked(upper: str, lower: str, after: str) -> str:
    upper, lower = upper.strip(), lower.strip()
    if upper and lower:
        return f"{' ' if after[-1:].isdigit() else ''}{upper}/{lower}"
    return {"2": "²", "3": "³"}.get(upper, upper) + lower


def _paragraphs(
    raw: str, anchor: Vec3, angle: float, height: float, box: float, attachment: int, pitch: float
) -> Text:
    content, height, alignment = _formatted(raw, height)
    lines = content.split("\n")
    row, column = divmod(attachment - 1, 3)
    widths = [text_width(line.strip()) * height for line in lines]
    # Lines wrap at spaces, in a box that is wider than nothing.
    rows = [
        min(math.ceil(width / box - 0.15), len(line.split())) if box > 0 else 1
        for line, width in zip(lines, widths, strict=True)
    ]
    rows = [max(count, 1) for count in rows]
    width = max(width / count for width, count in zip(widths, rows, strict=True))
    side = _SIDES.get(alignment, column) if box > 0 else column
    across = (side - column) * box / 2 + (1 - side) * width / 2
    written = [index for index, line in enumerate(lines) if line.strip()] or [0]
    blank_above, blank_below = written[0], len(lines) - 1 - written[-1]
    step = height * LINE_PITCH * pitch
    up = (row - 1) * (height + (sum(rows) - 1) * step) / 2 + (blank_below - blank_above) * step / 2
    return _placed(_cleaned(content), anchor, angle, complex(across, up), height)


def _mtext(entity: Any) -> list[Text]:
    dxf = entity.dxf
    ocs = OCS(dxf.extrusion)
    direction = dxf.get("text_direction") or ocs.to_wcs(Vec3.from_deg_angle(dxf.rotation))
    along = direction.normalize()
    up = ocs.uz.cross(along)
    text = _paragraphs(
        entity.text,
        Vec3(),
        0.0,
        dxf.char_height,
        dxf.get("width", 0.0),
        dxf.attachment_point,
        dxf.get("line_spacing_factor", 1.0),
    )
    return [Affine(along.x, along.y, up.x, up.y, dxf.insert.x, dxf.insert.y).move_text(text)]


def _multileader(entity: Any) -> list[Text]:
    note = entity.context.mtext
    if note is None:
        return []
    height, angle = entity.context.char_height, note.text_direction.angle
    return [_paragraphs(note.default_content, note.insert, angle, height, 0, note.alignment, 1)]


def _tolerance(entity: Any) -> list[Text]:
    style = entity.doc.dimstyles.get(entity.dxf.dimstyle).dxf
    height = style.get("dimtxt", 2.5) * (style.get("dimscale", 1) or 1)
    content = caret_decode(entity.dxf.content).replace("%%v", " ")
    return [
        _paragraphs(content, entity.dxf.insert, entity.dxf.x_axis_vector.angle, height, 0, 4, 1)
    ]


TEXT_READERS: dict[str, Callable[[Any], list[Text]]] = {
    "TEXT": _single_line,
    "ATTRIB": _single_line,
    "ATTDEF": _single_line,
    "MTEXT": _mtext,
    "MULTILEADER": _multileader,
    "MLEADER": _multileader,
    "TOLERANCE": _tolerance,
}
