"""A plan as a network, with the drawing behind it and what was found wrong with it."""

from dataclasses import dataclass, field
from typing import Literal

from netcore.layout.drawing import Drawing
from netcore.layout.findings import Finding
from netcore.layout.network import Node, Segment


@dataclass(frozen=True)
class Provenance:
    """Which drawing a layout came from, and how it was read."""

    file: str = ""
    """The drawing's file name, without folders."""
    metres_per_unit: float = 1.0
    scale_known: bool = True
    """If not, lengths are a guess and no model may run on the layout."""
    scale_evidence: str = ""
    mode: Literal["drawn", "derived"] = "drawn"


@dataclass(frozen=True)
class Layout:
    """Lengths are metres, and y points up. Node names are unique."""

    nodes: tuple[Node, ...]
    segments: tuple[Segment, ...]
    source: Provenance = Provenance()
    backdrop: Drawing = field(default=Drawing(), repr=False)
    findings: tuple[Finding, ...] = ()
