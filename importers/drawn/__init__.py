"""Networks that are drawn: boxes for nodes and lines for segments."""

from dataclasses import dataclass, replace

from netcore.layout.drawing import Drawing
from netcore.layout.findings import listed

from ..settings import ImportSettings
from . import layers
from .tracing import Tracing

__all__ = ["Tracing", "Verdict", "find_network"]


@dataclass(frozen=True)
class Verdict:
    tracing: Tracing | None
    """None if the drawing holds no drawn network."""
    reason: str
    is_on_layers: bool = False
    is_written: bool = False
    last_resort: Tracing | None = None
    """Named shapes that are better than nothing, should no network be derived either."""
    doubt: str = ""
    """Why the network may be one of cables or pipes, to which the walls are preferred."""


def find_network(drawing: Drawing, settings: ImportSettings) -> Verdict:
    """Look for a drawn network among the shapes, in metres, that have no role yet."""
    shapes = drawing.shapes
    if settings.network_layers:
        choice = layers.requested(shapes, settings.network_layers)
        return _on_layers(Tracing(drawing, choice), ", as set")
    if (ours := layers.written(shapes)) and (tracing := Tracing(drawing, ours)).drawn_nodes:
        reason = "The network is read from the layers that floorflow wrote."
        return Verdict(tracing, reason, is_on_layers=True, is_written=True)
    everything = layers.everything(shapes)
    refusal = "The drawing holds no drawn network."
    if nominated := layers.named(shapes):
        tracing = Tracing(drawing, nominated)
        is_all = len(tracing.used_shapes) >= len(everything.anything) + len(everything.ways)
        insisted = is_all or settings.mode == "drawn"
        if tracing.joins_most() or (insisted and tracing.drawn_nodes):
            return replace(_on_layers(tracing), doubt="" if insisted else _doubt(tracing))
        refusal = (
            f"{listed(tracing.layers) or 'A layer'} may be named for a network, but the lines "
            f"there join {len(tracing.reached)} of {tracing.drawn_nodes} shapes."
        )
    if settings.mode == "derived":
        return Verdict(None, refusal)
    tracing = Tracing(drawing, everything)
    if settings.mode == "drawn":
        return Verdict(tracing, "The whole drawing is read as a drawn network, as set.")
    if tracing.is_boxes_and_lines():
        return Verdict(tracing, "The drawing is boxes joined by lines, so it is a drawn network.")
    named = sum(node.named for node in tracing.nodes)
    is_mostly_named = named > max(1, tracing.drawn_nodes / 2)
    return Verdict(None, refusal, last_resort=tracing if is_mostly_named else None)


def _doubt(tracing: Tracing) -> str:
    if tracing.layers and all(map(layers.names_a_service, tracing.layers)):
        return "the name is that of a building service"
    if tracing.layers and tracing.is_symbols():
        return "its boxes have no names and are too small to be places"
    return ""


def _on_layers(tracing: Tracing, why: str = "") -> Verdict:
    reason = f"The network is drawn on {listed(tracing.layers, most=6)}{why}."
    return Verdict(tracing, reason, is_on_layers=True)
