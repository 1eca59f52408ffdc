"""The blocks of a flow. These declarations give the constructors, the file keys and the docs."""

from collections.abc import Mapping
from typing import Annotated, get_args

from netcore.model.blocks.bases import Block, Seizing, Timed, Waiting
from netcore.model.blocks.network import (
    NetworkAttach,
    NetworkDetach,
    NetworkEnter,
    NetworkExit,
    NetworkMoveTo,
    NetworkRelease,
    NetworkSeize,
    NetworkSendTo,
)
from netcore.model.blocks.process import (
    Assign,
    Batch,
    Combine,
    Delay,
    Hold,
    Process,
    Queue,
    Release,
    Seize,
    SelectOutput,
    Service,
    Sink,
    Source,
    Split,
    Table,
    TimeMeasureEnd,
    TimeMeasureStart,
    Unbatch,
)
from netcore.model.blocks.stations import ChangeoverServer, ChangeoverStation, GroupQueue
from netcore.model.spec import at_key, validated_as
from netcore.names import suggestion

__all__ = [
    "KINDS",
    "AnyBlock",
    "Assign",
    "Batch",
    "Block",
    "ChangeoverServer",
    "ChangeoverStation",
    "Combine",
    "Delay",
    "GroupQueue",
    "Hold",
    "NetworkAttach",
    "NetworkDetach",
    "NetworkEnter",
    "NetworkExit",
    "NetworkMoveTo",
    "NetworkRelease",
    "NetworkSeize",
    "NetworkSendTo",
    "Process",
    "Queue",
    "Release",
    "Seize",
    "Seizing",
    "SelectOutput",
    "Service",
    "Sink",
    "Source",
    "Split",
    "Table",
    "TimeMeasureEnd",
    "TimeMeasureStart",
    "Timed",
    "Unbatch",
    "Waiting",
]

_Union = (
    Source
    | Sink
    | Delay
    | Service
    | Queue
    | Seize
    | Release
    | SelectOutput
    | Assign
    | Hold
    | Batch
    | Unbatch
    | Split
    | Combine
    | TimeMeasureStart
    | TimeMeasureEnd
    | GroupQueue
    | ChangeoverStation
    | Process
    | NetworkEnter
    | NetworkExit
    | NetworkMoveTo
    | NetworkSeize
    | NetworkSendTo
    | NetworkAttach
    | NetworkDetach
    | NetworkRelease
)
KINDS: dict[str, type[Block]] = {kind.__name__: kind for kind in get_args(_Union)}


def _kind_of(given: object) -> type[Block]:
    name = given.get("type") if isinstance(given, Mapping) else getattr(given, "type", None)
    if not isinstance(name, str):
        raise ValueError("A block needs a type, as in {type: Delay, time: 5}.")
    if name not in KINDS:
        raise at_key("type", f"There is no block '{name}'. {suggestion(name, KINDS, listed=30)}")
    return KINDS[name]


AnyBlock = Annotated[_Union, validated_as(_kind_of)]
