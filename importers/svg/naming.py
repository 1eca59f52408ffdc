"""Telling the names that people gave from those that their programs made up."""

import re
from contextlib import suppress
from xml.etree.ElementTree import Element

from .document import INKSCAPE

_KINDS = (
    "rect|rectangle|rounded rectangle|square|path|polygon|polyline|circle|ellipse|oval|triangle|"
    "star|arc|curve|arrow|vector|shape|combined shape|compound path|union|subtract|intersect|"
    "exclude|fill|stroke|group|mask group|clip path group|frame|layer|page|artboard|sheet|svg|"
    "use|symbol|text|tspan|flowroot|image|clip|clippath|mask|switch|surface|patch|line2d|"
    "figure|axes|xmlid|svgid|id|dynamic connector|ebene|calque|capa|livello|camada|laag|warstwa|"
    "слой|图层|レイヤー|rechteck|pfad|gruppe|tracé|groupe|trazado|grupo|rectángulo"
)
_COUNTERS = r"(?:[ _.-]*(?:copy|[0-9]++))*+_?"
_MADE_UP = re.compile(
    rf"<?(?:{_KINDS.replace(' ', '[ _-]')})>?{_COUNTERS}"
    r"|(?:uuid-|[a-z_])?[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
    r"|cell-(?:[01]|[\w-]{20}-[0-9]+)|svgjs[a-z]+[0-9]+|clip[0-9]+_[0-9_]+",
    re.IGNORECASE,
)
_MADE_UP_FOR_A_LINE = re.compile(rf"line{_COUNTERS}", re.IGNORECASE)
_LABELS = (f"{{{INKSCAPE}}}label", "data-name", "{http://www.serif.com/}id")


def is_layer(element: Element) -> bool:
    return element.get(f"{{{INKSCAPE}}}groupmode") == "layer"


def label(element: Element, ignoring: str = "") -> str:
    """The name given outright, if any."""
    given = [element.get(key, "") for key in _LABELS if key != ignoring]
    if len(element):
        given.append(element.findtext("title", ""))
    names = (" ".join(name.split()) for name in given if name)
    return next((name for name in names if name and not _is_made_up(name, element)), "")


def chosen_id(element: Element) -> str:
    name = unescaped(element.get("id", ""))
    return "" if not name or _is_made_up(name, element) else name


def layer_name(element: Element) -> str:
    """Even a made-up name tells a layer from the others."""
    return element.get(_LABELS[0], "").strip() or unescaped(element.get("id", ""))


def unescaped(identifier: str) -> str:
    """Illustrator escapes letters as _x20_ and numbers repeats as _1_; Figma spells out UTF-8."""
    if not identifier.isascii():
        with suppress(UnicodeError):
            identifier = identifier.encode("latin-1").decode("utf-8")
    letters = re.sub(
        r"_x([0-9A-Fa-f]{4}|[0-9A-Fa-f]{2})_|(?<=.)_[0-9]+_$",
        lambda match: chr(int(match[1], 16)) if match[1] else "",
        identifier,
    )
    return " ".join(letters.encode("utf-16", "surrogatepass").decode("utf-16", "replace").split())


def _is_made_up(name: str, element: Element) -> bool:
    # Inkscape numbers elements by their tag, but a room may well be called G12 or a1.
    if re.fullmatch(r"[ag][0-9][0-9-]*", name):
        return name[0] == element.tag
    # A rectangle called "Line 1" is a production line.
    if element.tag in ("line", "path", "polyline") and _MADE_UP_FOR_A_LINE.fullmatch(name):
        return True
    return bool(_MADE_UP.fullmatch(name))
