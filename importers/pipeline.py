"""The steps of an import: read, scale, find or derive the network, name it and check it."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from netcore.errors import InputError
from netcore.layout.drawing import Drawing, Origin, Role
from netcore.layout.findings import Finding, counted, listed
from netcore.layout.layout import Layout, Provenance
from netcore.layout.network import Node, Segment
from netcore.layout.topology import checked

from .derive import assign_roles, derive_network
from .drawn import Tracing, find_network
from .drawn.layers import is_aisle, names_a_layer
from .drawn.strays import stray_lines
from .formats import collector_paused, read_drawing
from .formats.reading import DAMAGED, HIDDEN, PICTURE
from .naming import name_nodes
from .scale.evidence import Scale, find_scale
from .scale.lines import scale_lines
from .scale.units import described
from .settings import ImportSettings
from .writeback import marks
from .writeback.stamp import Stamp, read_stamp


@dataclass(frozen=True)
class _Network:
    mode: Literal["drawn", "derived"]
    nodes: tuple[Node, ...]
    segments: tuple[Segment, ...]
    backdrop: Drawing
    findings: list[Finding]


@collector_paused()
def import_drawing(path: Path, settings: ImportSettings) -> Layout:
    drawing = read_drawing(path)
    if not drawing.shapes:
        raise InputError(f"{path} has no lines to read: {_contents(drawing)}")
    stamp = read_stamp(drawing)
    drawing, scale = _in_metres(drawing, settings, stamp)
    try:
        network = _network(drawing, settings, stamp)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    if not network.nodes:
        raise InputError(f"{path} {_nothing_usable(drawing, settings, scale)}")
    source = Provenance(path.name, scale.metres_per_unit, scale.known, scale.evidence, network.mode)
    findings = (*scale.findings(), *network.findings, *_skipped(drawing))
    return checked(Layout(network.nodes, network.segments, source, network.backdrop, findings))


@collector_paused()
def open_stored(path: Path, settings: ImportSettings) -> Layout:
    """A layout file is in metres already, so a scale can only confirm the one that it has."""
    from netcore.layout import store

    layout = store.load(path)
    source, unit = layout.source, settings.metres_per_unit
    if unit is None:
        return layout
    if not math.isclose(unit, source.metres_per_unit):
        raise InputError(
            f"{path} is a layout, made with {described(source.metres_per_unit)}, so its scale "
            f"cannot be set to {unit:g}. Import its drawing again with that scale."
        )
    source = replace(source, scale_known=True, scale_evidence=f"{described(unit)}, as set.")
    return checked(replace(layout, source=source))


def _in_metres(
    drawing: Drawing, settings: ImportSettings, stamp: Stamp | None
) -> tuple[Drawing, Scale]:
    """The drawing in metres, with its scale lines marked so that no network takes them."""
    lines = scale_lines(drawing)
    clear = [line for line in lines if line.bars == 1]
    shapes = {index for line in clear for index in line.readings[0].shapes}
    texts = {index for line in lines if line.readings for index in line.texts}
    drawing = _marked(drawing, "annotation", shapes, texts)
    drawing = _marked(drawing, "annotation", *_on_our_layers(drawing, {marks.SCALE}))
    ours = [
        line for line in clear if marks.layer_of(drawing.shapes[line.readings[0].shapes[0]].groups)
    ]
    # Ours is both named and labelled. The label comes last, and is what a user would edit.
    scale = find_scale(drawing, settings.metres_per_unit, ours[-1:] or lines)
    if stamp and settings.metres_per_unit is None:
        scale = stamp.as_written(scale)
    return drawing.scaled(scale.metres_per_unit), scale


def _network(drawing: Drawing, settings: ImportSettings, stamp: Stamp | None) -> _Network:
    verdict = find_network(drawing, settings)
    if stamp and (verdict.is_written or settings.mode == "derived"):
        replaced = [i for i, s in enumerate(drawing.shapes) if s.origin.layer in stamp.replaces]
        drawing = _marked(drawing, "network", replaced, ())
    drawing = _marked(drawing, "network", *_on_our_layers(drawing, marks.LAYERS))
    if settings.mode == "derived":
        if verdict.tracing and verdict.is_on_layers:
            drawing = _marked(drawing, "network", verdict.tracing.used_shapes, ())
        return _derived(drawing, "The network is derived from walls and doors, as set.")
    if verdict.tracing is None:
        network = _derived(drawing, f"{verdict.reason} One is derived from walls and doors.")
        if network.nodes or verdict.last_resort is None:
            return network
        reason = "No walls enclose a room, so the named shapes are read as nodes."
        return _drawn(drawing, verdict.last_resort, reason)
    network = _drawn(drawing, verdict.tracing, verdict.reason)
    if verdict.doubt and (building := _instead(drawing, verdict.tracing, verdict.doubt, network)):
        return building
    return replace(network, mode=stamp.mode) if stamp and verdict.is_written else network


def _instead(drawing: Drawing, tracing: Tracing, doubt: str, drawn: _Network) -> _Network | None:
    """The network that the walls give, if the drawn one is plainly that of something else."""
    if all(map(names_a_layer, tracing.layers)) and not _ignores_walls(drawn):
        return None  # waypoints on a layer called just `network`
    reason = f"The network on {listed(tracing.layers)} is not taken for the building's: {doubt}."
    plan = _marked(drawing, "annotation", tracing.used_shapes, tracing.used_texts)
    derived = _derived(plan, "The network is derived from walls and doors.")
    if not derived.segments:
        return None
    fix = "If people move on it, name its layers in `network_layers`, or set `mode` to drawn."
    passed = Finding(
        "warning", "network-passed-over", reason, fix, origin=Origin(tracing.layers[0])
    )
    return replace(derived, findings=[*derived.findings, passed])


def _ignores_walls(network: _Network) -> bool:
    layout = checked(Layout(network.nodes, network.segments, backdrop=network.backdrop))
    crossings = sum(finding.code == "through-wall" for finding in layout.findings)
    return 2 * crossings >= len(network.segments)


def _drawn(drawing: Drawing, tracing: Tracing, reason: str) -> _Network:
    if not tracing.drawn_nodes:
        return _Network("drawn", (), (), drawing, [])
    named = name_nodes(tracing.nodes)
    nodes, segments = named.network(tracing.segments)
    idle = {node.name for node in named.nodes[tracing.drawn_nodes :]}
    idle -= {name for segment in segments for name in (segment.start, segment.end)}
    aisles = [index for index, shape in enumerate(drawing.shapes) if is_aisle(shape)]
    drawing = _marked(drawing, "network", tracing.used_shapes, tracing.used_texts)
    backdrop = _marked(drawing, "furniture", aisles, ())
    strays = []
    if not all(shape.role for shape in backdrop.shapes):
        strays = list(stray_lines(backdrop, named.nodes[: tracing.drawn_nodes]))
        backdrop = assign_roles(backdrop)
    fix = "To choose otherwise, set `mode` or `network_layers` in the model file's `plan`."
    findings = [Finding("info", "drawn-network", reason, fix), *named.findings]
    findings += [*tracing.findings(named.nodes), *strays]
    nodes = tuple(node for node in nodes if node.name not in idle)
    return _Network("drawn", nodes, segments, backdrop, findings)


def _derived(drawing: Drawing, reason: str) -> _Network:
    backdrop = assign_roles(drawing)
    derived = derive_network(backdrop)
    named = name_nodes(derived.nodes)
    fix = "If a network is drawn, name its layers in `network_layers` in the model file's `plan`."
    findings = [Finding("info", "derived-network", reason, fix), *derived.findings, *named.findings]
    return _Network("derived", *named.network(derived.segments), backdrop, findings)


def _on_our_layers(drawing: Drawing, layers: Collection[str]) -> tuple[list[int], list[int]]:
    return (
        [i for i, shape in enumerate(drawing.shapes) if marks.layer_of(shape.groups) in layers],
        [i for i, text in enumerate(drawing.texts) if marks.layer_of(text.groups) in layers],
    )


def _marked(
    drawing: Drawing, role: Role, shapes: Collection[int], texts: Collection[int]
) -> Drawing:
    """The drawing with a role for those of the shapes and texts that have none yet."""
    new_shapes, new_texts = list(drawing.shapes), list(drawing.texts)
    for index in shapes:
        if not new_shapes[index].role:
            new_shapes[index] = replace(new_shapes[index], role=role)
    for index in texts:
        if not new_texts[index].role:
            new_texts[index] = replace(new_texts[index], role=role)
    return replace(drawing, shapes=tuple(new_shapes), texts=tuple(new_texts))


def _skipped(drawing: Drawing) -> Iterator[Finding]:
    for skipped in drawing.skipped:
        where = f" on layer '{skipped.layer}'" if skipped.layer else ""
        yield Finding(
            "info" if skipped.advice in ("", HIDDEN, DAMAGED, PICTURE) else "warning",
            "skipped",
            f"Skipped {counted(skipped.count, f'{skipped.type} item')}{where}.",
            skipped.advice or "If they are part of the plan, redraw them as lines.",
            origin=Origin(skipped.layer),
        )


def _nothing_usable(drawing: Drawing, settings: ImportSettings, scale: Scale) -> str:
    if settings.network_layers or settings.mode == "drawn":
        return (
            f"has no nodes where the network should be: {_contents(drawing)} "
            "Draw each place as a closed shape, or leave out `mode` and `network_layers`."
        )
    if settings.mode == "derived":
        return (
            f"has no walls that enclose a room, which mode 'derived' needs: {_contents(drawing)} "
            f"{scale.evidence} If that is wrong, give --scale or --units. "
            "To use a network that is drawn as boxes and lines, leave out the mode."
        )
    return (
        f"has neither boxes joined by lines nor walls that enclose a room: {_contents(drawing)} "
        f"{scale.evidence} If that is wrong, give --scale or --units. "
        "Otherwise draw boxes and lines between them on a layer named 'network'."
    )


def _contents(drawing: Drawing) -> str:
    closed = sum(shape.closed for shape in drawing.shapes)
    lines, texts = (
        counted(len(drawing.shapes) - closed, "line"),
        counted(len(drawing.texts), "text"),
    )
    words = f"it holds {counted(closed, 'closed shape')}, {lines} and {texts}."
    for skipped in sorted(drawing.skipped, key=lambda skipped: -skipped.count)[:3]:
        words += f" Skipped {counted(skipped.count, f'{skipped.type} item')}."
        words = f"{words} {skipped.advice}".rstrip()
    if not drawing.shapes:
        words += " Export the plan with its layers visible and, for DXF, in model space."
    return words
