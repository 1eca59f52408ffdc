"""Laying out SVG text well enough to know its lines and its middle.

Texts come back in the element's own coordinates, but with y negated.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree.ElementTree import Element

import shapely

from netcore.layout.drawing import Point, Text

from ..flattening import text_width
from .document import Document
from .outlines import Size, numbers, strokes
from .styles import Style, StyleSheet, declared, length

TEXT_TAGS = {"text", "flowRoot", "foreignObject"}
# In font sizes.
CAPITAL_HEIGHT = 0.72
LINE_PITCH = 1.25
_LINES_APART = 2.6
"""Lines further apart than this, which allows for a blank one between, are separate labels."""
_WORDS_APART = 2.0

_BASELINE_DROP = {"middle": 0.27, "central": 0.36, "hanging": 0.72, "text-before-edge": 0.9}
_ANCHORS = {"middle": 0.5, "center": 0.5, "end": 1.0, "right": 1.0, "flex-end": 1.0}
_LINE_ROLE = "{http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd}role"
_PRESERVE = "{http://www.w3.org/XML/1998/namespace}space"
_HTML_LINES = {"div", "p", "br", "li", "tr", "h1", "h2", "h3", "h4", "flowPara", "flowDiv"}


@dataclass
class _Chunk:
    """Letters that follow one another from one anchor."""

    x: float
    baseline: float
    size: float = 0.0
    anchor: float = 0.0
    text: str = ""
    width: float = 0.0
    drop: float = 0.0
    """How far below `baseline` the letters stand, if they are aligned by their middle or top."""

    @property
    def left(self) -> float:
        return self.x - self.anchor * self.width

    @property
    def right(self) -> float:
        return self.left + self.width


def is_hidden(style: Style) -> bool:
    return style.get("display") == "none" or style.get("visibility") in ("hidden", "collapse")


class Typesetter:
    def __init__(self, document: Document, sheet: StyleSheet) -> None:
        self._document = document
        self._sheet = sheet

    def texts(self, element: Element, style: Style, viewport: Size) -> list[Text]:
        if element.tag != "text":
            return self._boxed(element, style, viewport)
        chunks = [_Chunk(0.0, 0.0)]
        self._set(element, style, viewport, chunks)
        keep_spaces = element.get(_PRESERVE) == "preserve"
        written = [chunk for chunk in chunks if chunk.text.strip()]
        return [_text(lines, keep_spaces) for lines in _labels(_lines(written))]

    def _set(self, element: Element, style: Style, viewport: Size, chunks: list[_Chunk]) -> None:
        self._move(element, style, viewport, chunks)
        _write(element.text, style, chunks[-1])
        if len(places := numbers(element.get("x", ""))) > 1 and chunks[-1].text:
            # Each letter has its own place, as in text that came from a PDF.
            rest = text_width(chunks[-1].text[len(places) - 1 :]) * CAPITAL_HEIGHT
            chunks[-1].width = places[-1] - places[0] + rest * chunks[-1].size
        for child in element:
            inner = self._sheet.style(child, style)
            if child.tag in ("tspan", "a", "textPath") and not is_hidden(inner):
                self._set(child, inner, viewport, chunks)
            _write(child.tail, style, chunks[-1])

    def _move(self, element: Element, style: Style, viewport: Size, chunks: list[_Chunk]) -> None:
        last, size = chunks[-1], float(style["font-size"])
        x, y = last.right, last.baseline
        new_line = bool(element.get(_LINE_ROLE) == "line" and last.text)
        if new_line:
            x, y = last.x, y + LINE_PITCH * size
        if element.tag == "textPath" and (start := self._start_on_path(element, viewport)):
            chunks.append(_Chunk(*start))
        elif new_line or any(key in element.attrib for key in ("x", "y", "dx", "dy")):
            x = length(element.get("x"), viewport[0], size, x) + length(element.get("dx"), 0, size)
            y = length(element.get("y"), viewport[1], size, y) + length(element.get("dy"), 0, size)
            chunks.append(_Chunk(x, y))

    def _start_on_path(self, element: Element, viewport: Size) -> Point | None:
        path = self._document.target(element)
        found = [] if path is None else strokes(path, viewport)[0]
        if not found or len(found[0].points) < 2:
            return None
        line = shapely.LineString(found[0].points)
        point = line.interpolate(length(element.get("startOffset"), line.length))
        return point.x, point.y

    def _boxed(self, element: Element, style: Style, viewport: Size) -> list[Text]:
        """HTML in a foreignObject, as draw.io writes it, or Inkscape's flowed text."""
        pieces = list(self._flow(element, style))
        lines = [" ".join(line.split()) for line in "".join(t for t, _ in pieces).split("\n")]
        if not (lines := [line for line in lines if line]):
            return []
        first = next(inner for text, inner in pieces if text.strip())
        size = float(first["font-size"])
        width = max(map(text_width, lines)) * CAPITAL_HEIGHT * size
        x, y = _box_centre(element, first, viewport, (width, len(lines) * LINE_PITCH * size))
        return [Text("\n".join(lines), (x, -y), CAPITAL_HEIGHT * size)]

    def _flow(self, element: Element, style: Style) -> Iterator[tuple[str, Style]]:
        edge = "\n" if element.tag in _HTML_LINES else ""
        yield edge + (element.text or "").replace("\n", " "), style
        for child in element:
            inner = self._sheet.style(child, style)
            if child.tag not in ("style", "script", "title", "desc") and not is_hidden(inner):
                yield from self._flow(child, inner)
            yield (child.tail or "").replace("\n", " "), style
        yield edge, style


def _write(letters: str | None, style: Style, chunk: _Chunk) -> None:
    if not letters:
        return
    size = float(style["font-size"])
    if not chunk.text.strip() and letters.strip():
        baseline = style.get("dominant-baseline") or style.get("alignment-baseline", "")
        chunk.size, chunk.anchor = size, _ANCHORS.get(style.get("text-anchor", ""), 0.0)
        chunk.drop = _BASELINE_DROP.get(baseline, 0.0) * size
    chunk.text += letters
    chunk.width += text_width(" ".join(letters.split())) * CAPITAL_HEIGHT * size


def _lines(chunks: list[_Chunk]) -> list[_Chunk]:
    """Join the chunks that continue a line: styled words, superscripts, kerned letters."""
    lines: list[_Chunk] = []
    for chunk in chunks:
        line = lines[-1] if lines else None
        if (
            line
            and abs(chunk.baseline - line.baseline) < 0.6 * line.size
            and line.left <= chunk.left < line.right + _WORDS_APART * line.size
        ):
            spaced = chunk.left - line.right > 0.4 * line.size and not line.text.endswith(" ")
            line.text += " " * spaced + chunk.text
            line.x, line.width, line.anchor = line.left, chunk.right - line.left, 0.0
        else:
            lines.append(chunk)
    return lines


def _labels(lines: list[_Chunk]) -> list[list[_Chunk]]:
    """Group the lines that stand one under another."""
    labels: list[list[_Chunk]] = []
    for line in lines:
        above = labels[-1][-1] if labels else None
        if (
            above
            and 0 < line.baseline - above.baseline <= _LINES_APART * max(line.size, above.size)
            and line.left <= above.right + line.size
            and above.left <= line.right + line.size
        ):
            labels[-1].append(line)
        else:
            labels.append([line])
    return labels


def _text(lines: list[_Chunk], keep_spaces: bool) -> Text:
    first, last = lines[0], lines[-1]
    x = (min(line.left for line in lines) + max(line.right for line in lines)) / 2
    y = (first.baseline + first.drop - CAPITAL_HEIGHT * first.size + last.baseline + last.drop) / 2
    spaces = r"[\t\r\n]" if keep_spaces else r"\s+"
    content = "\n".join(re.sub(spaces, " ", line.text).strip() for line in lines)
    return Text(content, (x, -y), CAPITAL_HEIGHT * first.size)


def _box_centre(element: Element, style: Style, viewport: Size, needed: Size) -> Point:
    region = element.find("flowRegion/rect")
    box = element if region is None else region
    left, top = length(box.get("x"), viewport[0]), length(box.get("y"), viewport[1])
    width, height = length(box.get("width"), viewport[0]), length(box.get("height"), viewport[1])
    across = _ANCHORS.get(style.get("text-align") or style.get("text-anchor", ""), 0.0)
    down = 0.0
    css = declared(element[0].get("style", "")) if len(element) else {}
    if css.get("display") == "flex":
        # draw.io's object covers the page, and its first <div> is pushed to the label's place.
        left, top = left + length(css.get("margin-left")), top + length(css.get("padding-top"))
        width = length(css.get("width"), width, default=width)
        height = length(css.get("height"), height, default=height)
        across = _ANCHORS.get(css.get("justify-content", "").removeprefix("unsafe "), 0.0)
        down = _ANCHORS.get(css.get("align-items", "").removeprefix("unsafe "), 0.0)
    used = min(needed[0], width) if width > 1 else needed[0]
    return (
        left + across * (width - used) + used / 2,
        top + down * (height - needed[1]) + needed[1] / 2,
    )
