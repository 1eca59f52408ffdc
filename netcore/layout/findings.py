"""What a check has to say about a drawing, a layout or a model."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from netcore.layout.drawing import Origin

Severity = Literal["error", "warning", "info"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "info")


@dataclass(frozen=True, slots=True)
class Finding:
    severity: Severity
    code: str
    """Stable, in lower case with hyphens, such as `loose-end`."""
    message: str
    fix: str = ""
    x: float | None = None
    y: float | None = None
    """In metres, in the layout's coordinates."""
    origin: Origin = Origin()

    def to_json(self) -> dict[str, object]:
        return {
            "severity": self.severity,
            "code": self.code,
            "message": self.message,
            "fix": self.fix,
            "x": self.x,
            "y": self.y,
            "layer": self.origin.layer,
            "handle": self.origin.handle,
        }


def worst_first(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """Errors, then warnings, then notes, each by code and otherwise in the order given."""
    return tuple(sorted(findings, key=lambda found: (SEVERITIES.index(found.severity), found.code)))


def listed(names: Iterable[str], most: int = 3) -> str:
    """Names for a message: 'A', 'B', 'C' and 4 more."""
    quoted = [f"'{name}'" for name in names]
    if len(quoted) > most:
        return f"{', '.join(quoted[:most])} and {len(quoted) - most} more"
    return " and ".join(filter(None, [", ".join(quoted[:-1]), *quoted[-1:]]))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
