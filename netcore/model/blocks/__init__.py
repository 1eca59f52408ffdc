"""The blocks of a flow. These declarations give the constructors, the file keys and the docs."""

from typing import Annotated

from pydantic import Field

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

__all__ = [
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

AnyBlock = Annotated[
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
    | NetworkRelease,
    Field(discriminator="type"),
]
