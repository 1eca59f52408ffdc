"""The layout file: JSON that holds a whole Layout. Every later release must open version 1."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import shapely
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from netcore.errors import InputError
from netcore.layout.drawing import Drawing, Origin, Point, Ring
from netcore.layout.findings import Finding, Severity
from netcore.layout.layout import Layout, Provenance
from netcore.layout.network import Node, Segment, shapes_of
from netcore.layout.topology import checked
from netcore.names import suggestion

FORMAT = "floorflow-layout"
VERSION = 1

FARTHEST = 1e9
"""Metres from the origin. Survey coordinates stay below a tenth of this."""

_Metres = Annotated[float, Field(ge=-FARTHEST, le=FARTHEST)]
_Points = tuple[tuple[_Metres, _Metres], ...]


class _Record(BaseModel):
    """Unknown keys are passed over, since a later release may add some."""

    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)


class _Traced(_Record):
    layer: str = ""
    handle: str = ""

    @property
    def origin(self) -> Origin:
        return Origin(self.layer, self.handle)


class _Source(_Record):
    file: str = ""
    metres_per_unit: float = Field(1.0, gt=0)
    scale_known: bool = True
    scale_evidence: str = ""
    mode: Literal["drawn", "derived"] = "drawn"


class _Node(_Traced):
    name: str = Field(min_length=1)
    polygon: _Points = Field(min_length=1)
    holes: tuple[_Points, ...] = ()
    label: str | None = None
    kind: Literal["room", "entrance", "junction"] | None = None
    named: bool = True
    clearance: float = Field(0.0, ge=0)


class _Segment(_Traced):
    start: str = Field(alias="from")
    end: str = Field(alias="to")
    points: Annotated[_Points, Field(min_length=2)] | None = None
    one_way: bool = False
    kind: Literal["path", "door"] = "path"
    width: float | None = Field(None, gt=0)
    name: str = ""


class _Finding(_Traced):
    severity: Severity
    code: str
    message: str
    fix: str = ""
    x: float | None = None
    y: float | None = None


class _File(_Record):
    source: _Source = _Source.model_validate({})
    nodes: list[_Node] = Field(min_length=1)
    segments: list[_Segment] = []
    storages: list[dict[str, Any]] = []
    findings: list[_Finding] = []
    backdrop: Drawing = Drawing()


def to_json(layout: Layout) -> str:
    """The text of a layout file, with a line for each node, segment and finding."""
    backdrop = TypeAdapter(Drawing).dump_json(layout.backdrop, exclude_defaults=True).decode()
    parts = {
        "format": _compact(FORMAT),
        "version": _compact(VERSION),
        "source": _compact(vars(layout.source)),
        "nodes": _rows([node_record(node) for node in layout.nodes]),
        "segments": _rows([segment_record(segment) for segment in layout.segments]),
        "storages": _rows([]),
        "findings": _rows([finding.to_json() for finding in layout.findings]),
        "backdrop": backdrop,
    }
    return "{\n" + ",\n".join(f' "{key}": {text}' for key, text in parts.items()) + "\n}\n"


def node_record(node: Node) -> dict[str, object]:
    return {
        "name": node.name,
        "label": node.label,
        "kind": node.kind,
        "named": node.named,
        "polygon": node.polygon,
        "holes": node.holes,
        "clearance": node.clearance,
        "layer": node.origin.layer,
        "handle": node.origin.handle,
    }


def segment_record(segment: Segment) -> dict[str, object]:
    return {
        "from": segment.start,
        "to": segment.end,
        "points": segment.points,
        "one_way": segment.one_way,
        "kind": segment.kind,
        "width": segment.width,
        "name": segment.name,
        "layer": segment.origin.layer,
        "handle": segment.origin.handle,
    }


_compact = json.JSONEncoder(ensure_ascii=False).encode


def _rows(records: Sequence[object]) -> str:
    return "[\n  " + ",\n  ".join(map(_compact, records)) + "\n ]" if records else "[]"


def load(path: Path) -> Layout:
    """Read a layout file and check its topology afresh, since it may have been edited."""
    try:
        return checked(_layout(_File.model_validate(_document(path))))
    except ValidationError as error:
        raise InputError(f"{path}: {_first_fault(error)}") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _document(path: Path) -> dict[str, object]:
    try:
        document = json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}. Check the path.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid JSON: {error}. Mend it, or import the plan again.") from error
    is_ours = isinstance(document, dict) and document.get("format", FORMAT) == FORMAT
    if not is_ours or not {"format", "nodes"} & document.keys():
        raise InputError(
            f'not a layout file, which has "format": "{FORMAT}" and a list of "nodes". '
            "Make one with `floorflow import PLAN -o layout.json`."
        )
    version = document.get("version", VERSION)
    if version != VERSION:
        is_newer = isinstance(version, int | float) and version > VERSION
        advice = "Upgrade floorflow, or import the plan again." if is_newer else "Correct it."
        raise InputError(
            f"the layout's version is {version!r:.20}, and this release reads {VERSION}. {advice}"
        )
    return dict(document)


def _first_fault(error: ValidationError) -> str:
    fault = error.errors()[0]
    place = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in fault["loc"])[1:]
    if fault["type"] == "missing":
        return f"{place} is missing. Add it."
    rule = "Input should be an object" if fault["type"] == "model_type" else fault["msg"]
    rule = rule.replace("Tuple", "List").replace("tuple", "list").replace(" after validation", "")
    return f"{place} is {_compact(fault['input']):.60}. {rule}."


def _layout(file: _File) -> Layout:
    nodes = _nodes(file.nodes)
    findings = [
        Finding(f.severity, f.code, f.message, f.fix, f.x, f.y, f.origin) for f in file.findings
    ]
    if file.storages:
        message = f"The layout's storages ({len(file.storages)}) are not used by this release."
        findings.append(Finding("info", "skipped", message, "Draw aisles as nodes and lines."))
    if not all(shape.points for shape in file.backdrop.shapes):
        raise InputError("a shape of the backdrop has no points. Remove it.")
    return Layout(
        tuple(nodes.values()),
        tuple(_segment(index, record, nodes) for index, record in enumerate(file.segments)),
        Provenance(**dict(file.source)),
        file.backdrop,
        tuple(findings),
    )


def _nodes(records: list[_Node]) -> dict[str, Node]:
    nodes: dict[str, Node] = {}
    for index, record in enumerate(records):
        if record.name in nodes:
            raise InputError(f"nodes[{index}] repeats the name '{record.name}'. Rename it.")
        nodes[record.name] = _node(index, record)
    shapes = shapes_of(list(nodes.values()))
    for index in (~shapely.is_valid(shapes)).nonzero()[0].tolist():
        raise InputError(
            f"nodes[{index}] ('{records[index].name}') is not a valid polygon: "
            f"{shapely.is_valid_reason(shapes[index])}. List its corners in order round it."
        )
    return nodes


def _node(index: int, record: _Node) -> Node:
    polygon, holes = _ring(record.polygon), tuple(map(_ring, record.holes))
    kind = record.kind or ("junction" if len(polygon) == 1 else "room")
    if len(polygon) == 2 or any(len(hole) < 3 for hole in holes):
        raise InputError(
            f"nodes[{index}] ('{record.name}') has an outline of too few points. "
            "Give three or more, or just one for a junction."
        )
    label = record.label or ""
    return Node(
        record.name, polygon, holes, label, kind, record.named, record.clearance, record.origin
    )


def _ring(points: tuple[Point, ...]) -> Ring:
    return points[:-1] if len(points) > 1 and points[0] == points[-1] else points


def _segment(index: int, record: _Segment, nodes: dict[str, Node]) -> Segment:
    start, end = record.start, record.end
    for name in (start, end):
        if name not in nodes:
            raise InputError(
                f"segments[{index}] leads to '{name}', which is not a node. "
                f"{suggestion(name, nodes)}"
            )
    points = record.points or (nodes[start].centre, nodes[end].centre)
    return Segment(
        start, end, points, record.one_way, record.kind, record.width, record.name, record.origin
    )
