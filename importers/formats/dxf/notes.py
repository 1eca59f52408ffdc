"""floorflow's own facts about an entity, kept as JSON in its extended data."""

import json
import re
from typing import Any, NamedTuple

from ..flattening import Arrow

APPLICATION = "FLOORFLOW"
_LONGEST_STRING = 250
_COLOUR = re.compile(r"#[0-9a-f]{6}([0-9a-f]{2})?")


class Note(NamedTuple):
    name: str = ""
    arrow: Arrow = ""
    data: tuple[tuple[str, str], ...] = ()
    hole_in: str = ""
    """The handle of the outline that this one is a hole in."""
    ornament: bool = False
    """It only shows people what another entity's note says."""
    fill: str | None = None
    """Of an outline. It is not shown, but it tells walls from furniture drawn with the same pen."""


def attach(entity: Any, note: Note) -> None:
    facts = {"name": note.name, "arrow": note.arrow, "data": dict(note.data), "fill": note.fill}
    stated = {key: value for key, value in {**facts, "ornament": note.ornament}.items() if value}
    # CAD programs read a caret as the start of a control character, and may trim spaces.
    text = json.dumps(stated, separators=(",", ":")).replace("^", r"\u005e").replace(" ", r"\u0020")
    tags = [(1000, text[at : at + _LONGEST_STRING]) for at in range(0, len(text), _LONGEST_STRING)]
    entity.set_xdata(APPLICATION, [*tags, (1005, note.hole_in)] if note.hole_in else tags)


def note_on(entity: Any) -> Note | None:
    if entity.xdata is None or not entity.has_xdata(APPLICATION):
        return None
    tags = entity.get_xdata(APPLICATION)
    try:
        facts = json.loads("".join(value for code, value in tags if code == 1000))
        return Note(
            str(facts.get("name", "")),
            facts["arrow"] if facts.get("arrow") in ("start", "end", "both") else "",
            tuple((key, str(value)) for key, value in facts.get("data", {}).items()),
            tags.get_first_value(1005, ""),
            bool(facts.get("ornament")),
            facts["fill"] if _COLOUR.fullmatch(str(facts.get("fill"))) else None,
        )
    except (ValueError, AttributeError, RecursionError):
        return None
