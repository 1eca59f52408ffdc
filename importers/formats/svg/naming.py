"""Telling the names that people gave from those that their programs made up."""

import re
from contextlib import suppress
from xml.etree.ElementTree import Element

from .document import INKSCAPE

_TOOLS = (
    "rect|rectangle|rounded rectangle|path|polygon|polyline|circle|ellipse|oval|triangle|star|"
    "curve|arrow|vector|shape|combined shape|compound path|union|subtract|intersect|exclude|"
    "group|mask|mask group|clip path group|layer|artboard|svg|dynamic connector|"
    "ebene|calque|capa|livello|camada|laag|warstwa|слой|图层|レイヤー|"
    "rechteck|pfad|gruppe|tracé|groupe|trazado|grupo|rectángulo"
).replace(" ", "[ _-]")
_ONLY_IF_NUMBERED = (
    "arc|fill|stroke|frame|page|sheet|use|symbol|text|tspan|flowroot|image|clip|clippath|"
    "surface|patch|line2d|polycollection|figure|axes|xmlid|svgid|svgjs[a-z]+|id"
)
_COUNTER = r"(?:[ _.-]*+(?:copy|[0-9]++))"
_MADE_UP = re.compile(
    rf"<?(?:{_TOOLS})>?{_COUNTER}*+|(?:{_ONLY_IF_NUMBERED}){_COUNTER}++|xmlid|svgid"
    r"|(?:uuid-|[a-z_])?[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}",
    re.IGNORECASE,
)
_MADE_UP_FOR_A_LINE = re.compile(rf"line{_COUNTER}*+", re.IGNORECASE)
_MADE_UP_CELL = re.compile(r"[0-9]+|[\w-]{20}-+[0-9]+|[0-9a-f]{12,}-[0-9]+")
_INKSCAPE_LABEL = f"{{{INKSCAPE}}}label"
_LABELS = (_INKSCAPE_LABEL, "data-name", "{http://www.serif.com/}id")


def is_layer(element: Element) -> bool:
    return element.get(f"{{{INKSCAPE}}}groupmode") == "layer"


def label(element: Element, ignoring: str = "") -> str:
    """The name given outright, if any."""
    given = [(key, element.attrib[key]) for key in _LABELS if key in element.attrib]
    if len(element):
        given.append(("title", element.findtext("title", "")))
    for key, value in given:
        name = " ".join(value.split())
        # Inkscape makes up no labels, except by copying an id. Other programs do.
        typed = key == _INKSCAPE_LABEL and not re.fullmatch(r"[a-z]+[0-9][0-9-]*", name)
        if name and key != ignoring and (typed or not _is_made_up(name, element)):
            return name
    return ""


def chosen_id(element: Element) -> str:
    name = unescaped(element.get("id", ""))
    if not name or name.startswith("cell-"):  # draw.io's two ways to give a shape's id
        name = element.get("data-cell-id") or name.removeprefix("cell-")
        return "" if _MADE_UP_CELL.fullmatch(name) or _is_made_up(name, element) else name
    return "" if _is_made_up(name, element) else name


def layer_name(element: Element) -> str:
    """Even a made-up name tells a layer from the others."""
    return element.get(_INKSCAPE_LABEL, "").strip() or unescaped(element.get("id", ""))


def unescaped(identifier: str) -> str:
    """Illustrator escapes letters as _x20_, numbers repeats as _1_ and puts _ before a first digit.

    Figma spells out UTF-8.
    """
    if not identifier.isascii():
        with suppress(UnicodeError):
            identifier = identifier.encode("latin-1").decode("utf-8")
    if "_" in identifier:
        letters = re.sub(
            r"_x([0-9A-Fa-f]{4}|[0-9A-Fa-f]{2})_|(?<=.)_[0-9]+_$|^_(?=[0-9])",
            lambda match: chr(int(match[1], 16)) if match[1] else "",
            identifier,
        )
        identifier = letters.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return " ".join(identifier.split())


def _is_made_up(name: str, element: Element) -> bool:
    # Editors number elements by their tag, but a room may well be called a12 or g3.
    if name.startswith(element.tag) and re.fullmatch(r"[0-9][0-9-]*", name[len(element.tag) :]):
        return True
    # A rectangle called "Line 1" is a production line.
    if element.tag in ("line", "path", "polyline") and _MADE_UP_FOR_A_LINE.fullmatch(name):
        return True
    return bool(_MADE_UP.fullmatch(name))
