"""Independent runs of one scenario, on one core or on many, gathered into Results."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from netcore.errors import RunError
from netcore.experiments.assumptions import assumptions
from netcore.experiments.simulation import Simulation
from netcore.layout.drawing import Drawing
from netcore.results.estimates import Results
from netcore.wiring.assembly import Assembly
from netcore.wiring.context import Replication, Scenario

WORTH_WORKERS = 4.0
"""Seconds of work left that repay the start of worker processes."""

Progress = Callable[[float, int], None]
"""Takes the replications done, which may be a fraction, and their total."""


def replicate(
    scenario: Scenario, seed: int, count: int, workers: int | None, progress: Progress | None
) -> Results:
    """With `workers` None, all cores are used once the first run shows that it will pay."""
    metrics: list[dict[str, float]] = []
    report = progress or (lambda done, total: None)
    started = time.perf_counter()
    while len(metrics) < count and workers in (None, 1):
        done = len(metrics)
        metrics.append(
            _run(scenario, seed, done, lambda share: report(len(metrics) + share, count))
        )
        report(done + 1, count)
        left = count - done - 1
        if workers is None and (time.perf_counter() - started) / (done + 1) * left > WORTH_WORKERS:
            workers = -1 if left > 1 else 1
    if len(metrics) < count:
        for each in _in_parallel(scenario, seed, range(len(metrics), count), workers or -1):
            metrics.append(each)
            report(len(metrics), count)
    assembly = Assembly(scenario, Replication(seed))
    description = scenario.description
    return Results(
        description.title,
        description.time_unit,
        seed,
        metrics,
        assembly.kinds_of_parts(),
        tuple(assumptions(assembly)),
    )


def _run(
    scenario: Scenario, seed: int, replication: int, report: Callable[[float], None] | None = None
) -> dict[str, float]:
    assembly = Assembly(scenario, Replication(seed, replication))
    clock = assembly.run.clock
    simulation = Simulation(assembly, report and (lambda: report(clock.now / assembly.duration)))
    try:
        simulation.finish()
    except RunError as error:
        if replication:
            error.args = (f"Replication {replication + 1}: {error}",)
        raise
    return simulation.metrics()


def _in_parallel(
    scenario: Scenario, seed: int, replications: Iterable[int], workers: int
) -> Iterator[dict[str, float]]:
    from joblib import Parallel, delayed

    bare = {name: replace(each, backdrop=Drawing()) for name, each in scenario.layouts.items()}
    jobs = (delayed(_run)(replace(scenario, layouts=bare), seed, each) for each in replications)
    yield from Parallel(n_jobs=workers, return_as="generator")(jobs)
