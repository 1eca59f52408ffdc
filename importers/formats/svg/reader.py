"""From an SVG file to a Drawing.

svgelements parses paths, transforms and colours. The tree is walked here, because its own walk
loses the groups round a text, draws markers and masks, and never returns from a `use` cycle.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple
from xml.etree.ElementTree import Element

import shapely

from netcore.layout.drawing import Drawing, Origin, Shape, Text

from ..clipping import Window
from ..flattening import Affine, is_finite
from ..reading import DAMAGED, HIDDEN, PICTURE, Tally, check_nesting, check_size, skipped
from . import naming
from .document import DATA, Document, href
from .outlines import SHAPE_TAGS, Size, Stroke, fitted, shift, strokes, transform, view_box
from .painting import Painter
from .styles import INITIAL, Style, StyleSheet, length
from .texts import TEXT_TAGS, Typesetter, is_hidden

_CONTAINERS = {"g", "a", "svg", "switch"}
_DRAWN = {*SHAPE_TAGS, *TEXT_TAGS, *_CONTAINERS, "use", "image"}
_FLIP = Affine(d=-1.0)
_DEFAULT_PAGE = (300.0, 150.0)
_PAGE_EDGE = 0.01
"""A clip within this share of the page's edge is the page."""

_MALFORMED = "Their data is malformed, so each is read only as far as its fault. Draw them again."
_MISSING = "What they refer to is not in the file. Unlink the clones and save it again."
_EXTERNAL = "They show another file. If it is part of the plan, paste its content into this one."
_CYCLE = "They put a group inside itself. Delete them."


@dataclass
class _Group:
    """A group round some elements. What it holds is known only once it has been walked."""

    label: str = ""
    chosen_id: str = ""
    layer: str = ""
    id: str = ""
    is_use: bool = False
    shapes: int = 0
    texts: int = 0

    @property
    def name(self) -> str:
        return self.layer or self.label or self.chosen_id


class _Context(NamedTuple):
    """What an element takes from those round it."""

    matrix: Affine
    style: Style
    viewport: Size
    groups: tuple[_Group, ...] = ()
    ancestors: tuple[Element, ...] = ()
    windows: tuple[Window, ...] = ()
    undisplayed: bool = False
    use: Element | None = None
    """The `use` whose very target the element is."""
    block: str = ""
    instance: str = ""


class _Found(NamedTuple):
    element: Element
    context: _Context
    shapes: list[Shape]
    texts: list[Text]
    advice: str | None


def read_svg(content: bytes) -> Drawing:
    shapes: list[Shape] = []
    texts: list[Text] = []
    left_out = Tally()
    for found in _Walk(Document(content)).run():
        context = found.context
        name, chosen_id, handle = _names(found.element, context)
        origin = Origin(_layer(context.groups), handle)
        groups = tuple(group.name for group in context.groups if group.name)
        if found.advice is not None:
            left_out[found.element.tag, origin.layer, found.advice] += 1
        shapes += (
            replace(
                shape,
                origin=origin,
                groups=groups,
                block=context.block,
                instance=context.instance,
                name=name,
                chosen_id=chosen_id,
            )
            for shape in found.shapes
        )
        texts += (
            replace(text, origin=origin, groups=groups, instance=context.instance)
            for text in found.texts
        )
    return Drawing(tuple(shapes), tuple(texts), skipped=skipped(left_out))


def _layer(groups: tuple[_Group, ...]) -> str:
    """The Inkscape layer; else the nearest named group of several things; else the outermost."""
    named = [group for group in groups if group.name and not group.is_use]
    layers = [group for group in named if group.layer]
    crowded = [group for group in named if (group.shapes or group.texts) > 1]
    chosen = layers or crowded or named[:1]
    return chosen[-1].name if chosen else ""


def _names(element: Element, context: _Context) -> tuple[str, str, str]:
    """An element's name, chosen id and id: its own, or else those of the nearest wrapper."""
    own = _group(element, context)
    if DATA in element.attrib:  # floorflow wrote it, but it may have been renamed since
        return naming.label(element, "data-name") or element.get("data-name", ""), "", own.id
    label, chosen_id, handle = own.label, own.chosen_id, own.id
    for group in reversed(context.groups):
        if group.is_use or (group.shapes == 1 and not group.layer):
            label, chosen_id = label or group.label, chosen_id or group.chosen_id
            handle = group.id if group.is_use and group.id else handle or group.id
    return label, chosen_id, handle


def _group(element: Element, context: _Context) -> _Group:
    if context.use is not None:
        # Its id names the block. Its label names each copy that has none of its own.
        return _Group("" if naming.label(context.use) else naming.label(element), is_use=True)
    layer = naming.layer_name(element) if naming.is_layer(element) else ""
    label, chosen_id = naming.label(element), naming.chosen_id(element)
    return _Group(label, chosen_id, layer, element.get("id", ""), element.tag == "use")


class _Walk:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._sheet = StyleSheet(document.root)
        self._painter = Painter(document, self._sheet)
        self._typesetter = Typesetter(document, self._sheet)
        self._strokes: dict[tuple[Element, Size], tuple[list[Stroke], bool]] = {}
        self._windows: dict[tuple[Element, Affine], Window | None] = {}
        left, top, width, height = _page(document.root)
        page = shapely.box(left, -top - height, left + width, -top)
        self._page_middle = page.buffer(-_PAGE_EDGE * min(width, height))
        self._found: list[_Found] = []
        self._visits = self._shapes = self._texts = self._points = self._uses = 0

    def run(self) -> list[_Found]:
        root = self._document.root
        context = _Context(_FLIP, self._sheet.style(root, INITIAL), _page(root)[2:], (), (root,))
        for child in root:
            self._visit(child, context)
        return self._found

    def _visit(self, element: Element, outer: _Context) -> None:
        if element.tag not in _DRAWN and not (element.tag == "symbol" and outer.use is not None):
            return
        self._visits += 1
        check_size(self._visits, self._points)
        style = self._sheet.style(element, outer.style)
        moved = style.get("transform")
        context = outer._replace(
            style=style,
            matrix=outer.matrix.after(transform(moved)) if moved else outer.matrix,
            undisplayed=outer.undisplayed or style.get("display") == "none",
        )
        if window := self._window(context):
            context = context._replace(windows=(*context.windows, window))
        if element.tag in _CONTAINERS or element.tag in ("symbol", "use"):
            self._enter(element, context)
        else:
            self._draw(element, context)

    def _window(self, context: _Context) -> Window | None:
        """What a clip-path shows. One that is only the edge of the page cuts nothing off."""
        value = context.style.get("clip-path")
        clip = self._document.referred_to(value) if value else None
        if clip is None or clip.get("clipPathUnits") == "objectBoundingBox":
            return None
        key = (clip, context.matrix)
        if key not in self._windows:
            areas = list(self._painter.areas_in(clip, context.matrix, context.viewport))
            self._points += sum(len(outline) for outline, _ in areas)
            window = Window(areas)
            cuts = not window.region.is_empty and not window.region.covers(self._page_middle)
            self._windows[key] = window if cuts else None
        return self._windows[key]

    def _enter(self, element: Element, context: _Context) -> None:
        check_nesting(len(context.ancestors))
        group, shapes, texts = _group(element, context), self._shapes, self._texts
        if element.tag in ("svg", "symbol"):
            context = _in_viewport(element, context)
        context = context._replace(
            groups=(*context.groups, group), ancestors=(*context.ancestors, element), use=None
        )
        if element.tag == "use":
            self._follow(element, context)
        else:
            for child in _shown(element):
                self._visit(child, context)
        group.shapes, group.texts = self._shapes - shapes, self._texts - texts

    def _follow(self, use: Element, context: _Context) -> None:
        target = self._document.target(use)
        if target is None or target in context.ancestors:
            missing = _MISSING if href(use)[:1] in ("#", "") else _EXTERNAL
            self._found.append(_Found(use, context, [], [], missing if target is None else _CYCLE))
            return
        self._uses += 1
        inner = context._replace(
            matrix=context.matrix.after(shift(use, context.viewport)),
            use=use,
            block=context.block or naming.unescaped(target.get("id", "")),
            instance=context.instance or f"use{self._uses}",
        )
        self._visit(target, inner)

    def _draw(self, element: Element, context: _Context) -> None:
        shapes: list[Shape] = []
        texts: list[Text] = []
        advice = None
        if context.undisplayed or is_hidden(context.style):
            advice = HIDDEN
        elif element.tag == "image":
            advice = PICTURE
        elif element.tag in TEXT_TAGS:
            texts = self._set_text(element, context)
        else:
            shapes, advice = self._paint(element, context)
        for window in context.windows:
            shapes = [piece for shape in shapes for piece in window.cut(shape)]
            texts = list(filter(window.shows, texts))
        self._shapes += element.tag in SHAPE_TAGS
        self._texts += element.tag in TEXT_TAGS
        self._found.append(_Found(element, context, shapes, texts, advice))

    def _paint(self, element: Element, context: _Context) -> tuple[list[Shape], str | None]:
        key = (element, context.viewport)
        found, whole = self._strokes.get(key) or strokes(*key)
        if context.instance:
            self._strokes[key] = found, whole
        self._points += sum(len(stroke.points) for stroke in found)
        shapes = self._painter.shapes(element, context.style, context.matrix, found, key[1])
        return shapes, _MALFORMED if not whole else None if shapes else DAMAGED

    def _set_text(self, element: Element, context: _Context) -> list[Text]:
        matrix = context.matrix.after(_FLIP)
        texts = self._typesetter.texts(element, context.style, context.viewport)
        moved = map(matrix.move_text, texts)
        return [text for text in moved if is_finite([text.centre, (text.height, text.rotation)])]


def _page(root: Element) -> tuple[float, float, float, float]:
    width = length(root.get("width"), _DEFAULT_PAGE[0], default=_DEFAULT_PAGE[0])
    height = length(root.get("height"), _DEFAULT_PAGE[1], default=_DEFAULT_PAGE[1])
    return view_box(root) or (0.0, 0.0, width, height)


def _shown(container: Element) -> list[Element]:
    """A <switch> shows the first of its children that needs nothing special."""
    if container.tag != "switch":
        return list(container)
    options = [child for child in container if child.tag in _DRAWN]
    plain = [
        child
        for child in options
        if "requiredExtensions" not in child.attrib and "systemLanguage" not in child.attrib
    ]
    return (plain or options)[:1]


def _in_viewport(element: Element, context: _Context) -> _Context:
    given = {**element.attrib, **(context.use.attrib if context.use is not None else {})}
    width, height = context.viewport
    size = (
        length(given.get("width"), width, default=width),
        length(given.get("height"), height, default=height),
    )
    fit, viewport = fitted(element, size)
    matrix = context.matrix.after(shift(element, context.viewport)).after(fit)
    return context._replace(matrix=matrix, viewport=viewport)
