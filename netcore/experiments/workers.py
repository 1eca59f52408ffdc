"""Does jobs in this process or in many. Outcomes and errors come in the jobs' order either way."""

import pickle
import time
import traceback
import warnings
from collections.abc import Callable, Generator, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, NoReturn

from netcore.errors import RunError
from netcore.experiments.outcome import Job, Outcome, perform
from netcore.layout.drawing import Drawing
from netcore.wiring.context import Scenario

WORTH_WORKERS = 4.0
"""Seconds of work left that repay the start of worker processes."""
ALL_CORES = -1

Progress = Callable[[float, int], None]
"""Takes the runs done, which may be a fraction, and their total, which `precision` revises."""


class WorkerTraceback(Exception):  # noqa: N818
    """Stands for an exception that arose in another process, and would not do so in this one."""


class _Failure(NamedTuple):
    job: Job
    message: str
    cause: str


class Workers:
    """With `count` None, all cores are used once the first runs show that it will pay."""

    def __init__(self, count: int | None, progress: Progress | None) -> None:
        self.done = 0
        self.total = 0
        """The jobs expected in all. The caller keeps it up to date."""
        self._count = count
        self._progress = progress
        self._seconds = 0.0
        self._shown = 0.0

    def outcomes(self, scenario: Scenario, jobs: Iterator[Job]) -> Generator[Outcome, None, None]:
        """Close it to give up the jobs that are left."""
        for job in jobs:
            if self._should_share():
                yield from self._in_parallel(scenario, chain([job], jobs))
                return
            started = time.perf_counter()
            outcome = perform(scenario, job, self.report if self._progress else None)
            self._seconds += time.perf_counter() - started
            self._count_one()
            yield outcome

    def report(self, share: float = 0.0) -> None:
        """The share is a guess, but the bar never goes back."""
        if self._progress:
            self._shown = max(self._shown, self.done + share)
            self._progress(self._shown, max(self.total, self.done))

    def _count_one(self) -> None:
        self.done += 1
        self.report()

    def _should_share(self) -> bool:
        left = self.total - self.done
        if self._count is None and self.done and self._seconds / self.done * left > WORTH_WORKERS:
            self._count = ALL_CORES
        return self._count not in (None, 1) and left > 1

    def _in_parallel(self, scenario: Scenario, jobs: Iterator[Job]) -> Iterator[Outcome]:
        from joblib import Parallel, delayed

        with TemporaryDirectory(prefix="floorflow") as folder:
            file = _stored(scenario, Path(folder))
            calls = (delayed(_perform_stored)(file, job) for job in jobs)
            answers = Parallel(n_jobs=self._count, return_as="generator")(calls)
            try:
                for answer in answers:
                    if isinstance(answer, _Failure):
                        _fail(scenario, answer)
                    self._count_one()
                    yield answer
            finally:
                with warnings.catch_warnings(action="ignore"):  # that jobs were cancelled
                    answers.close()


def _fail(scenario: Scenario, failure: _Failure) -> NoReturn:
    """Repeat a user's fault here, where its own exception and source lines are at hand."""
    if not failure.cause:
        raise RunError(failure.message)
    perform(scenario, Job(failure.job.replication, failure.job.label))
    raise RunError(failure.message) from WorkerTraceback(f"\n{failure.cause}")


def _stored(scenario: Scenario, folder: Path) -> Path:
    """A worker reads it once, and so keeps the routes that it finds for all its jobs."""
    from joblib import wrap_non_picklable_objects

    bare = {name: replace(each, backdrop=Drawing()) for name, each in scenario.layouts.items()}
    parcel = wrap_non_picklable_objects(replace(scenario, layouts=bare), keep_wrapper=False)
    file = folder / "scenario"
    try:
        file.write_bytes(pickle.dumps(parcel))
    except (pickle.PicklingError, TypeError) as error:
        raise RunError(
            f"A function in the model uses something that cannot go to another process ({error}). "
            "Run with workers=1."
        ) from error
    return file


@lru_cache(maxsize=1)
def _scenario_in(file: Path) -> Scenario:
    scenario: Scenario = pickle.loads(file.read_bytes())
    return scenario


def _perform_stored(file: Path, job: Job) -> Outcome | _Failure:
    """A raised error would overtake earlier jobs, and might be of a run that is never needed."""
    try:
        return perform(_scenario_in(file), job)
    except RunError as error:
        lines = traceback.format_exception(error.__cause__) if error.__cause__ else []
        return _Failure(job, str(error), "".join(lines))
