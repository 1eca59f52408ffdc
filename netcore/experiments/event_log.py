"""Every step of every entity, streamed to a CSV file."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from netcore.errors import InputError
from netcore.files import atomic_path
from netcore.results.csv_text import csv_text
from netcore.results.flowchart import Event

HEADING = b"replication,time,type,entity,block,event\r\n"


class EventLog:
    """Each run, in whichever process, writes a part. The parts are joined in the runs' order."""

    def __init__(self, file: Path, folder: Path) -> None:
        self._file = file
        self._folder = folder
        file.write_bytes(HEADING)

    def part(self, run: int) -> Path:
        return self._folder / f"{run}.csv"

    def append(self, run: int) -> None:
        with self._file.open("ab") as whole, self.part(run).open("rb") as part:
            shutil.copyfileobj(part, whole)
        self.part(run).unlink()


def drain(events: list[Event], run: int, part: Path) -> None:
    with part.open("a", encoding="utf-8", newline="") as file:
        file.write(csv_text((run + 1, *event) for event in events))
    events.clear()


@contextmanager
def event_log(target: Path) -> Iterator[EventLog]:
    if target.suffix.lower() != ".csv":
        raise InputError(f"The event log is a table, so end {target} in .csv.")
    with atomic_path(target) as scratch:
        _refuse_other_tables(target)
        with TemporaryDirectory(prefix=".events", dir=scratch.parent) as folder:
            yield EventLog(scratch, Path(folder).resolve())


def _refuse_other_tables(target: Path) -> None:
    if target.exists():
        with target.open("rb") as file:
            if file.read(len(HEADING)) not in (HEADING, b""):
                raise InputError(f"{target} is there, and is no event log. Choose another name.")
