"""One run with a recorder, for pictures."""

import math

from netcore.engine import blocks
from netcore.engine.lines import Station
from netcore.engine.recorder import Recorder
from netcore.engine.tallies import Level
from netcore.experiments.simulation import Simulation
from netcore.results.trace import Gauge, Trace
from netcore.wiring.assembly import Assembly
from netcore.wiring.context import Replication, Scenario


def record(
    scenario: Scenario, seed: int, end: float = math.inf, most_records: float = math.inf
) -> Trace:
    """The first replication, up to `end` seconds, or until so many arrivals and trips are in."""
    assembly = Assembly(scenario, Replication(seed, keep="trace"))
    run, recorder = assembly.run, assembly.run.recorder
    assert recorder is not None
    _add_units_and_gauges(assembly, recorder)
    simulation = Simulation(assembly, lambda: recorder.records > most_records)
    simulation.finish(until=end / run.seconds_per_unit)
    description = scenario.description
    return Trace(
        description.title,
        run.clock.now * run.seconds_per_unit,
        scenario.layouts,
        recorder.actors,
        recorder.gauges(),
        description.settings.start_seconds,
    )


def _add_units_and_gauges(assembly: Assembly, recorder: Recorder) -> None:
    clock = assembly.run.clock
    recorder.watch(assembly.run.inside, Gauge("Inside", "inside"))
    sinks = [block for block in assembly.flow.blocks.values() if isinstance(block, blocks.Sink)]
    for sink in sinks:
        label = "Finished" if len(sinks) == 1 else f"Left by {sink.name}"
        sink.finished = recorder.watch(Level(clock), Gauge(label, "finished"))
    for name, block in assembly.flow.blocks.items():
        if isinstance(block, Station):
            recorder.watch(block.queue, Gauge(f"Waiting at {name}", "queue"))
        if isinstance(block, blocks.Service):
            recorder.watch(block.busy, Gauge(f"{name} busy", "busy", block.servers))
    for name, pool in assembly.pools.by_name.items():
        pool.busy = recorder.watch(Level(clock), Gauge(f"{name} busy", "busy", len(pool.units)))
        for unit in pool.units:
            recorder.add_unit(unit)
