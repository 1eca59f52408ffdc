"""From an architect's drawing to a checked network, a simulation and a video.

Names load when first used, so that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from floorflow.api import *  # noqa: F403


def __getattr__(name: str) -> Any:
    if name == "__version__":
        from floorflow.version import package_version

        return package_version()
    if name == "__all__" or not (name.startswith("_") or _is_submodule(name)):
        api = import_module("floorflow.api")
        if name == "__all__" or name in api.__all__:
            return globals().setdefault(name, getattr(api, name))
    raise AttributeError(f"module 'floorflow' has no attribute '{name}'")


def __dir__() -> list[str]:
    return sorted(import_module("floorflow.api").__all__)


def _is_submodule(name: str) -> bool:
    from importlib.util import find_spec

    return find_spec(f"floorflow.{name}") is not None
