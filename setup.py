"""Builds the package, with the engine compiled by mypyc where a C compiler is at hand."""

from pathlib import Path

from setuptools import setup

INSTALLED_AS = {
    "floorflow": "floorflow",
    "importers": "floorflow.importers",
    "netcore": "netcore",
    "render": "floorflow.render",
    "samples": "floorflow.samples",
}


def packages() -> list[str]:
    return [
        ".".join([name, *marker.parent.parts[1:]])
        for folder, name in INSTALLED_AS.items()
        for marker in sorted(Path(folder).rglob("__init__.py"))
    ]


setup(packages=packages())
