"""For each kind of block in a description, the engine's block, not yet linked to others."""

from netcore.wiring.builders import network, process, sources, stations  # noqa: F401 (they register)
from netcore.wiring.builders.kit import Kit, build

__all__ = ["Kit", "build"]
