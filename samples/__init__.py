"""Sample plans and models, for `floorflow demo`."""

from importlib import resources

NAMES = ("clinic", "emergency", "medical-unit")


def files_of(name: str) -> dict[str, bytes]:
    """A sample's drawings and model, by file name."""
    entries = resources.files(__name__).joinpath(name).iterdir()
    wanted = (entry for entry in entries if entry.name.endswith((".dxf", ".svg", ".yaml")))
    return {entry.name: entry.read_bytes() for entry in sorted(wanted, key=lambda e: e.name)}
