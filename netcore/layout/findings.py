"""What a check has to say about a drawing, a layout or a model."""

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
