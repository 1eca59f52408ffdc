"""Every public name."""

from floorflow.animation import animate
from floorflow.model import Model, Plan
from floorflow.model_file import load_model
from floorflow.plans import read_plan, write_plan
from floorflow.reports import write_results, write_topology_report
from netcore.errors import FloorflowError, InputError, RunError
from netcore.layout.findings import Finding
from netcore.layout.layout import Layout
from netcore.layout.network import Node, Segment
from netcore.model.blocks import (
    Assign,
    Batch,
    ChangeoverServer,
    ChangeoverStation,
    Combine,
    Delay,
    GroupQueue,
    Hold,
    NetworkAttach,
    NetworkDetach,
    NetworkEnter,
    NetworkExit,
    NetworkMoveTo,
    NetworkRelease,
    NetworkSeize,
    NetworkSendTo,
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
from netcore.model.pools import Access, Breakdown, NetworkResourcePool, ResourcePool, Shift
from netcore.model.problems import ModelError
from netcore.model.settings import RunSettings
from netcore.results.details import Details
from netcore.results.estimates import Estimate, Results
from netcore.results.trace import Trace
from netcore.wiring.views import EntityView as Entity
from netcore.wiring.views import RunView as Run
from netcore.wiring.views import UnitView as Unit

__all__ = [
    "Access",
    "Assign",
    "Batch",
    "Breakdown",
    "ChangeoverServer",
    "ChangeoverStation",
    "Combine",
    "Delay",
    "Details",
    "Entity",
    "Estimate",
    "Finding",
    "FloorflowError",
    "GroupQueue",
    "Hold",
    "InputError",
    "Layout",
    "Model",
    "ModelError",
    "NetworkAttach",
    "NetworkDetach",
    "NetworkEnter",
    "NetworkExit",
    "NetworkMoveTo",
    "NetworkRelease",
    "NetworkResourcePool",
    "NetworkSeize",
    "NetworkSendTo",
    "Node",
    "Plan",
    "Process",
    "Queue",
    "Release",
    "ResourcePool",
    "Results",
    "Run",
    "RunError",
    "RunSettings",
    "Segment",
    "Seize",
    "SelectOutput",
    "Service",
    "Shift",
    "Sink",
    "Source",
    "Split",
    "Table",
    "TimeMeasureEnd",
    "TimeMeasureStart",
    "Trace",
    "Unbatch",
    "Unit",
    "animate",
    "load_model",
    "read_plan",
    "write_plan",
    "write_results",
    "write_topology_report",
]
