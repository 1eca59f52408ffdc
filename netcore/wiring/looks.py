"""The figure that stands for an entity type or a pool in videos, where the model names none."""

import re

from netcore.results.trace import Look

_VEHICLE = re.compile(r"forklift|truck|lorry|agv|amr|vehicle|tug|robot|crane|stacker", re.I)
_LOAD = re.compile(
    r"(\b|_)(pallet|box|parcel|part|order|item|crate|tote|package|sample|job|bin|load|batch|lot)(e?s)?(\b|_)",
    re.I,
)


def entity_look(name: str) -> Look:
    if _VEHICLE.search(name):
        return "vehicle"
    return "load" if _LOAD.search(name) else "person"


def pool_look(name: str, kind: str) -> Look:
    if kind == "moving":
        return "vehicle" if _VEHICLE.search(name) else "staff"
    return "room" if kind == "static" else "equipment"
