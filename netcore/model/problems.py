"""What is wrong with a model, and where in it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from netcore.errors import InputError
from netcore.layout.drawing import Origin, Point
from netcore.layout.findings import Finding, Severity

Key = tuple[str | int, ...]
"""The way to a value in a model, such as ("flow", 3, "time")."""


@dataclass(frozen=True)
class Problem:
    key: Key
    message: str
    code: str = "invalid-model"
    severity: Severity = "error"
    fix: str = ""
    point: Point | None = None


@dataclass(frozen=True)
class Locator:
    """Turns a key into words: a file and line if the model came from a file."""

    file: str = ""
    lines: Mapping[Key, int] = field(default_factory=dict)

    def line(self, key: Key) -> int | None:
        known = (self.lines.get(key[:length]) for length in range(len(key), -1, -1))
        return next((line for line in known if line is not None), None)

    def where(self, key: Key) -> str:
        parts = (f"[{part}]" if isinstance(part, int) else f".{part}" for part in key)
        path = "".join(parts).removeprefix(".")
        line = self.line(key)
        if line is None:
            return ", ".join(filter(None, (self.file, path)))
        name = next((part for part in reversed(key) if isinstance(part, str)), "")
        return f"{self.file}, line {line}" + (f" ({name})" if name not in ("", "flow") else "")

    def finding(self, problem: Problem) -> Finding:
        x, y = problem.point or (None, None)
        message = ": ".join(filter(None, (self.where(problem.key), problem.message)))
        return Finding(problem.severity, problem.code, message, problem.fix, x, y, Origin())


class ModelError(InputError, ValueError):
    """A model that cannot be used as it is written."""

    def __init__(self, findings: Iterable[Finding]) -> None:
        self.findings = tuple(findings)
        super().__init__(self.findings)

    def __str__(self) -> str:
        return as_text(self.findings)


def as_text(findings: Iterable[Finding]) -> str:
    return "\n".join(f"{finding.message} {finding.fix}".strip() for finding in findings)
