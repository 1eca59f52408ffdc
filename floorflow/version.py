"""Which floorflow this is."""

from importlib.metadata import version
from importlib.util import find_spec


def package_version() -> str:
    return version("floorflow")


def engine_build() -> str:
    """`compiled` or `plain`. The engine's modules are compiled all together or not at all."""
    spec = find_spec("netcore.engine.clock")
    return "plain" if spec is None or str(spec.origin).endswith(".py") else "compiled"
