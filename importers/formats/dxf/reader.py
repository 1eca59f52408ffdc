"""From a DXF file to a Drawing."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from ezdxf.document import Drawing as Document
from ezdxf.lldxf.const import DXFError
from ezdxf.math import Vec3
from ezdxf.xclip import XClip

from netcore.layout.drawing import Drawing, Origin, Ring, Role, Shape, Text

from ..flattening import Affine, is_finite, tidied
from ..reading import DAMAGED, HIDDEN, PICTURE, check_nesting, check_size, skipped
from .blocks import Block, Placement, expanded
from .document import metres_per_unit, open_document, plan_space
from .notes import Note, note_on
from .outlines import OUTLINERS, Outline, plane
from .pens import Pen, Pens
from .texts import TEXT_READERS, attribute_name, unescaped

_DRAWN_BY_A_BLOCK = {"DIMENSION", "ARC_DIMENSION", "LARGE_RADIAL_DIMENSION", "ACAD_TABLE"}
_FAULTS = (DXFError, ArithmeticError, AttributeError, LookupError, TypeError, ValueError)
"""What the numbers in a damaged entity can cause, in ezdxf or here."""

_EXPLODE = (
    "Only the program that made them can draw them. If they are walls or doors, "
    "explode them there (EXPLODE or EXPORTTOAUTOCAD) and save the DXF again."
)
_BIND = "They show another file. If it is part of the plan, bind it (XREF, Bind) and save again."
_MISSING = "Their block is missing from the file. Run AUDIT, and export the whole drawing again."
_CYCLE = "They put a block inside itself. Run AUDIT and save the drawing again."
_FLATTEN = "They are 3D objects. If they are part of the plan, flatten or explode them into lines."
_ADVICE = {
    **dict.fromkeys(["3DSOLID", "BODY", "REGION", "MESH", "SURFACE"], _FLATTEN),
    **dict.fromkeys(["IMAGE", "OLE2FRAME", "PDFUNDERLAY", "DWFUNDERLAY", "DGNUNDERLAY"], PICTURE),
    **dict.fromkeys(["POINT", "XLINE", "RAY", "SHAPE", "LIGHT", "ATTDEF"], ""),
}


def read_dxf(content: bytes) -> Drawing:
    document = open_document(content)
    space = plan_space(document)
    plan = _Flattener(document).flatten(space, None)
    check_size(plan.entities, plan.points)
    items = list(expanded(plan))
    return Drawing(
        tuple(item for item in items if isinstance(item, Shape)),
        tuple(item for item in items if isinstance(item, Text)),
        metres_per_unit(document) if space.is_modelspace else None,
        skipped(plan.left_out),
    )


class _Flattener:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._pens = Pens(document)
        self._blocks: dict[tuple[str, Pen], Block] = {}
        self._open: list[str] = []
        self._noted: dict[str, tuple[Block, int]] = {}
        self._entities = 0

    def flatten(self, layout: Any, insert: Pen | None) -> Block:
        block = Block()
        for entity in _in_painting_order(layout):
            kind, pen = entity.dxftype(), self._pens.of(entity, insert)
            if insert and _is_scaffolding(entity):
                continue
            try:
                advice = self._add(entity, kind, pen, block)
            except _FAULTS:
                advice = DAMAGED
            if advice is not None:
                block.left_out[kind, pen.layer, advice] += 1
            self._entities += 1
        check_size(self._entities)
        return block

    def _add(self, entity: Any, kind: str, pen: Pen, block: Block) -> str | None:
        """Add an entity to the block, or else say what can be done about it."""
        if kind == "VIEWPORT":
            return None
        if pen.frozen or (pen.off and kind != "INSERT"):
            return HIDDEN
        if kind == "INSERT":
            return self._add_insert(entity, pen, block)
        if kind in _DRAWN_BY_A_BLOCK:
            return self._add_dimension(entity, pen, block)
        if kind == "ATTDEF" and not entity.is_const:
            return _ADVICE[kind]
        if kind in TEXT_READERS:
            for text in _texts(entity, pen):
                block.add(text)
        if kind in OUTLINERS:
            return self._add_shapes(entity, kind, pen, block)
        return None if kind in TEXT_READERS else _ADVICE.get(kind, _EXPLODE)

    def _add_shapes(self, entity: Any, kind: str, pen: Pen, block: Block) -> str | None:
        note = note_on(entity)
        if note and note.ornament:
            return None
        shapes = [_shape(outline, entity, pen, note) for outline in OUTLINERS[kind](entity)]
        sound = [s for s in shapes if len(s.points) > (0 if note else 1) and is_finite(s.points)]
        for shape in sound:
            if note and self._cut_hole(note.hole_in, shape, block):
                continue
            if note:
                self._noted[entity.dxf.handle] = (block, len(block.items))
            block.add(shape)
        return None if sound else DAMAGED

    def _cut_hole(self, handle: str, hole: Shape, block: Block) -> bool:
        home, index = self._noted.get(handle, (None, 0))
        if home is not block or not isinstance(outline := block.items[index], Shape):
            return False
        block.items[index] = replace(outline, holes=(*outline.holes, hole.points))
        return True

    def _add_insert(self, insert: Any, pen: Pen, block: Block) -> str | None:
        dxf = insert.dxf
        if (advice := self._obstacle(dxf.get("name", ""))) is not None:
            return advice
        definition = self._document.blocks[dxf.name]
        frame, base = _frame(insert), Vec3(definition.base_point)
        scaled = Affine(dxf.xscale, 0, 0, dxf.yscale, -base.x * dxf.xscale, -base.y * dxf.yscale)
        placement = Placement(
            self._block(dxf.name, pen),
            frame.after(scaled),
            Origin(pen.layer, dxf.handle),
            block_name=self._known_as(definition),
            name=attribute_name(insert.attribs),
            attributes=self._attributes(insert, pen, block),
            clip=_clip(insert),
            rows=max(dxf.row_count, 1) if dxf.row_spacing else 1,
            columns=max(dxf.column_count, 1) if dxf.column_spacing else 1,
            row_step=(frame.c * dxf.row_spacing, frame.d * dxf.row_spacing),
            column_step=(frame.a * dxf.column_spacing, frame.b * dxf.column_spacing),
        )
        block.place(placement)
        return None

    def _attributes(self, insert: Any, pen: Pen, block: Block) -> tuple[Text, ...]:
        texts: list[Text] = []
        for attribute in insert.attribs:
            own = self._pens.of(attribute, pen)
            if own.off or own.frozen:
                block.left_out["ATTRIB", own.layer, HIDDEN] += 1
            elif not attribute.is_invisible:
                texts += _texts(attribute, own)
        return tuple(texts)

    def _add_dimension(self, entity: Any, pen: Pen, block: Block) -> str | None:
        name = entity.dxf.get("geometry", "")
        if (advice := self._obstacle(name)) is not None:
            return advice
        shift = Vec3(entity.dxf.get("insert", (0, 0)))
        if entity.dxftype() != "ACAD_TABLE":
            shift = entity.ocs().to_wcs(shift)
        origin, matrix = Origin(pen.layer, entity.dxf.handle), Affine(e=shift.x, f=shift.y)
        block.place(Placement(self._block(name, pen), matrix, origin, role="annotation"))
        return None

    def _obstacle(self, name: str) -> str | None:
        """Why a block cannot be drawn here."""
        definition = self._document.blocks.get(name)
        if definition is None or definition.block is None:
            return _MISSING
        if (definition.block.is_xref or definition.block.is_xref_overlay) and not len(definition):
            return _BIND
        return _CYCLE if name.lower() in self._open else None

    def _block(self, name: str, pen: Pen) -> Block:
        key = (name.lower(), pen)
        if key not in self._blocks:
            self._open.append(name.lower())
            check_nesting(len(self._open))
            try:
                self._blocks[key] = self.flatten(self._document.blocks[name], pen)
            finally:
                self._open.pop()
        return self._blocks[key]

    def _known_as(self, definition: Any) -> str:
        """A stretched or flipped dynamic block is stored as a nameless copy, such as *U12."""
        record = definition.block_record
        if record.has_xdata("AcDbBlockRepBTag"):
            handle = record.get_xdata("AcDbBlockRepBTag").get_first_value(1005, "")
            source = self._document.entitydb.get(handle)
            if source is not None and source.dxftype() == "BLOCK_RECORD":
                record = source
        return unescaped(record.dxf.name)


def _in_painting_order(layout: Any) -> Iterable[Any]:
    """The order of the file, unless something was sent to the back or the front."""
    try:
        reordered = any(layout.get_redraw_order())
        entities: Iterable[Any] = list(layout.entities_in_redraw_order()) if reordered else layout
    except _FAULTS:
        entities = layout
    return entities


def _is_scaffolding(entity: Any) -> bool:
    """Parts of a block's definition that its inserts never show."""
    kind = entity.dxftype()
    if kind == "ATTDEF":
        return bool(entity.is_invisible or not entity.is_const)
    if kind == "POINT":
        return bool(entity.dxf.layer.lower() == "defpoints")
    # Dynamic blocks hold each of their other states as invisible entities.
    return bool(entity.dxf.is_supported("invisible") and entity.dxf.invisible)


def _frame(insert: Any) -> Affine:
    """The place and direction of an insert, without its scale."""
    point, angle = Vec3(insert.dxf.insert), math.radians(insert.dxf.rotation)
    cos, sin = math.cos(angle), math.sin(angle)
    if insert.dxf.rotation % 90 == 0:
        cos, sin = round(cos), round(sin)
    return (plane(insert, point.z) or Affine()).after(Affine(cos, sin, -sin, cos, point.x, point.y))


def _clip(insert: Any) -> Ring:
    """The boundary set by XCLIP. An inverted one is stored as a ring round all the rest."""
    if not insert.has_extension_dict:
        return ()
    clip = XClip(insert)
    if not (clip.has_clipping_path and clip.is_clipping_enabled):
        return ()
    return tuple((corner.x, corner.y) for corner in clip.get_block_clipping_path().vertices)


def _role(entity: Any) -> Role:
    """A leader with nothing written at its tail is just an arrow."""
    match entity.dxftype():
        case "LEADER":
            explains = entity.dxf.annotation_type != 3
        case "MULTILEADER" | "MLEADER":
            explains = bool(entity.context.mtext or entity.context.block)
        case kind:
            explains = kind == "TOLERANCE"
    return "annotation" if explains else ""


def _texts(entity: Any, pen: Pen) -> list[Text]:
    origin = Origin(pen.layer, entity.dxf.handle or "")
    return [
        replace(text, origin=origin, groups=(pen.layer,), role=_role(entity))
        for text in TEXT_READERS[entity.dxftype()](entity)
        if text.text and is_finite([text.centre, (text.height, text.rotation)])
    ]


def _shape(outline: Outline, entity: Any, pen: Pen, note: Note | None) -> Shape:
    if note and not outline.curved:
        points, closed = tuple(outline.points), outline.closed
    else:
        points, closed = tidied(outline.points, outline.closed)
    return Shape(
        points=points,
        closed=closed,
        holes=outline.holes,
        curved=outline.curved,
        hatch=outline.hatch,
        origin=Origin(pen.layer, entity.dxf.handle),
        groups=(pen.layer,),
        name=note.name if note else "",
        arrow=outline.arrow or (note.arrow if note else ""),
        stroke=pen.colour if outline.paint == "line" else None,
        fill=note.fill if note and note.fill else _fill(outline, entity, pen),
        stroke_width=outline.width if math.isfinite(outline.width) else 0.0,
        role=_role(entity),
        data=dict(note.data) if note else {},
    )


def _fill(outline: Outline, entity: Any, pen: Pen) -> str | None:
    if outline.paint != "solid":
        return "#ffffff" if outline.paint == "blank" else None
    alpha = round(255 * (1 - entity.transparency))
    return pen.colour if alpha == 255 else f"{pen.colour}{alpha:02x}"
