"""What the commands print. Results go to standard output, and all else to standard error."""

import json
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from netcore.layout.findings import SEVERITIES, Finding, counted

if TYPE_CHECKING:
    from rich.console import Console

    from netcore.layout.layout import Layout
    from netcore.results.estimates import Results

SHOWN_PER_CODE = 5
_COLOURS = {"error": "bold red", "warning": "yellow", "info": "dim"}
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def say(message: str) -> None:
    _console(stderr=True).print(_safe(message), soft_wrap=True)


def warn(warnings: Iterable[str], stderr: bool = True) -> None:
    for warning in warnings:
        text = _safe(f"Warning: {warning}")
        _console(stderr).print(text, style=_COLOURS["warning"], soft_wrap=True)


def error(message: str) -> None:
    _console(stderr=True).print("Error: ", style=_COLOURS["error"], end="")
    say(message)


def show_json(data: object) -> None:
    print(json.dumps(data, indent=1))


def describe(layout: "Layout") -> str:
    kinds = Counter(node.kind for node in layout.nodes)
    parts = [counted(number, kind) for kind, number in kinds.items()]
    parts.append(counted(len(layout.segments), "segment"))
    return f"{layout.source.file}: a {layout.source.mode} network of {', '.join(parts)}."


def verdict(findings: Sequence[Finding]) -> str:
    errors, warnings, _ = (sum(f.severity == each for f in findings) for each in SEVERITIES)
    if not errors and not warnings:
        return "No errors or warnings."
    return f"{counted(errors, 'error')}, {counted(warnings, 'warning')}."


def show_findings(layouts: Iterable["Layout"], findings: Sequence[Finding]) -> None:
    console = _console()
    for layout in layouts:
        console.print(_safe(describe(layout)), soft_wrap=True)
    groups: dict[tuple[str, str], list[Finding]] = {}
    for finding in findings:
        groups.setdefault((finding.severity, finding.code), []).append(finding)
    for (severity, code), group in groups.items():
        number = f" ({len(group)})" if len(group) > 1 else ""
        console.print(f"\n{severity}: {code}{number}", style=_COLOURS[severity])
        for line in _lines(group):
            console.print(_safe(f"  {line}"), soft_wrap=True)
    console.print(f"\n{verdict(findings)}", style="bold")


def show_results(results: "Results") -> None:
    from rich import box
    from rich.table import Table

    from netcore.results.summary.tables import run_summary, summary_tables

    console = _console()
    console.print(_safe(f"\n{results.title}: {run_summary(results)}"), style="bold", soft_wrap=True)
    console.print(_safe(results.method), style="dim", soft_wrap=True)
    for title, columns, rows in summary_tables(results):
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        table.add_column(title, overflow="fold")
        for heading in columns[1:]:
            table.add_column(heading, justify="right", overflow="fold")
        for row in rows:
            table.add_row(*map(_safe, row))
        console.print()
        console.print(table)
    console.print()
    warn(results.warnings, stderr=False)  # last, where the eye is, and kept with the figures


@contextmanager
def progress(task: str) -> Iterator[Callable[[float, int], None]]:
    """Yields a function that takes how much is done, and the total."""
    from rich.progress import (
        BarColumn,
        MofNCompleteColumn,
        Progress,
        TextColumn,
        TimeRemainingColumn,
    )

    console = _console(stderr=True)
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
    )
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        entry = bar.add_task(_safe(task), total=None)
        yield lambda done, total: bar.update(entry, completed=done, total=total)


def _lines(group: list[Finding]) -> Iterator[str]:
    shown = group[:SHOWN_PER_CODE]
    one_fix = len({finding.fix for finding in shown}) == 1
    for finding in shown:
        yield f"{finding.message}{_whereabouts(finding)}"
        if finding.fix and (not one_fix or finding is shown[-1]):
            yield f"  Fix: {finding.fix}"
    if len(group) > len(shown):
        yield f"... and {len(group) - len(shown)} more; --json and -o report.html list them all."


def _whereabouts(finding: Finding) -> str:
    parts = [
        f"at {finding.x:.2f}, {finding.y:.2f}" if finding.x is not None else "",
        finding.origin.layer and f"layer {finding.origin.layer}",
        finding.origin.handle and f"id {finding.origin.handle}",
    ]
    return f" [{'; '.join(filter(None, parts))}]" if any(parts) else ""


def _console(stderr: bool = False) -> "Console":
    from rich.console import Console

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def _safe(text: str) -> str:
    """A name from a drawing cannot steer the terminal, nor fail to print on it."""
    encoding = sys.stdout.encoding or "utf-8"
    return _CONTROL.sub(" ", text).encode(encoding, "replace").decode(encoding)
