"""One run with a recorder, for pictures."""

import math
from typing import cast

from netcore.engine.pools import Pool
from netcore.engine.recorder import Recorder
from netcore.engine.services import PoolService, Servers
from netcore.engine.sources import Sink
from netcore.engine.stations import Station
from netcore.engine.tallies import Level
from netcore.experiments.simulation import Simulation
from netcore.results.trace import Gauge, Look, Trace
from netcore.wiring.assembly import Assembly
from netcore.wiring.context import Replication, Scenario


def record(
    scenario: Scenario, seed: int, end: float = math.inf, most_records: float = math.inf
) -> Trace:
    """The first replication, up to `end` seconds, or until so many arrivals and trips are in."""
    assembly = Assembly(scenario, Replication(seed, keep="trace"))
    run, recorder = assembly.run, assembly.run.watcher
    assert isinstance(recorder, Recorder)
    _add_gauges(assembly, recorder)
    simulation = Simulation(assembly, lambda: recorder.records > most_records)
    simulation.finish(until=end / run.seconds_per_unit)
    description = scenario.description
    return Trace(
        description.title,
        run.clock.now * run.seconds_per_unit,
        scenario.layouts,
        recorder.actors,
        [gauge for gauge in recorder.gauges() if gauge.kind != "queue" or any(gauge.values)],
        description.settings.start_seconds,
        assembly.flowchart(),
        recorder.events,
        {name: cast(Look, kind.look) for name, kind in assembly.context.types.items()},
    )


def _add_gauges(assembly: Assembly, recorder: Recorder) -> None:
    blocks = assembly.flow.blocks
    recorder.watch(assembly.run.inside, Gauge("Inside", "inside"))
    sinks = [block for block in blocks.values() if isinstance(block, Sink)]
    for sink in sinks:
        label = "Finished" if len(sinks) == 1 else f"Left: {sink.name}"
        gauge = Gauge(label, "finished", of=sink.name)
        sink.finished = recorder.watch(Level(assembly.run.clock), gauge)
    for name, block in blocks.items():
        if isinstance(block, Station):
            recorder.watch(block.waiting, Gauge(f"Queue: {name}", "queue", of=name))
        if isinstance(block, Servers):
            recorder.watch(block.busy, Gauge(f"{name} busy", "busy", int(block.servers), of=name))
        if isinstance(block, PoolService) and block.own_pool is not None:
            _watch_pool(block.own_pool, recorder)
    for pool in assembly.pools.by_name.values():
        _watch_pool(pool, recorder)


def _watch_pool(pool: Pool, recorder: Recorder) -> None:
    name = pool.name
    recorder.watch(pool.busy, Gauge(f"{name} busy", "busy", round(pool.most), of=name))
    recorder.watch(pool.scheduled, Gauge(f"{name} on duty", "capacity", of=name))
