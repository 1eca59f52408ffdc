"""The CSS cascade, for the properties that matter in a plan.

svgelements' own cascade has no descendant selectors and no order of specificity, and it misses
a style sheet that comes after the shapes.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

from svgelements import Color

from ..flattening import FARTHEST

Style = dict[str, str]

INITIAL: Style = {"stroke": "none", "color": "black", "font-size": "16"}
_NOT_INHERITED = ("display", "transform", "clip-path", "stop-color", "vector-effect")
_PROPERTIES = {
    "fill",
    *INITIAL,
    *_NOT_INHERITED,
    *(
        "fill-opacity",
        "fill-rule",
        "clip-rule",
        "stroke-opacity",
        "stroke-width",
        "opacity",
        "visibility",
    ),
    *("marker-start", "marker-end", "text-anchor", "dominant-baseline", "alignment-baseline"),
}
_PIXELS = {
    "": 1.0,
    "px": 1.0,
    "pt": 4 / 3,
    "pc": 16.0,
    "in": 96.0,
    "cm": 96 / 2.54,
    "mm": 9.6 / 2.54,
}
_FONT_SIZES = {"x-small": 10, "small": 13, "medium": 16, "large": 18, "x-large": 24, "xx-large": 32}
NUMBER = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_LENGTH = re.compile(rf"\s*({NUMBER})\s*([a-zA-Z%]*)")


def length(value: str | None, whole: float = 0.0, em: float = 16.0, default: float = 0.0) -> float:
    """A length in user units. A percentage is of `whole`. Of a list, the first."""
    match = _LENGTH.match(value or "")
    if not match:
        return default
    unit = match[2].lower()
    factor = _PIXELS.get(unit) or {"%": whole / 100, "em": em, "ex": em / 2, "rem": 16}.get(unit, 1)
    result = float(match[1]) * factor
    return result if abs(result) < FARTHEST else default


@lru_cache(maxsize=4096)
def colour(value: str, opacity: float = 1.0) -> str | None:
    if value.lower() in ("none", "transparent", ""):
        return None
    try:
        parsed = Color(value.lower())
        alpha = round(parsed.alpha * max(0.0, min(opacity, 1.0)))
    except (ValueError, TypeError, ArithmeticError):
        return "#000000"
    return None if alpha == 0 else str(parsed.hexrgb) + ("" if alpha == 255 else f"{alpha:02x}")


class _Step(NamedTuple):
    """One compound of a selector, such as `rect.room`."""

    marks: frozenset[str]
    of_parent: bool
    """Must the step before it match the very parent?"""


class _Rule(NamedTuple):
    rank: tuple[int, int, int, int]
    steps: tuple[_Step, ...]
    declarations: Style


class StyleSheet:
    def __init__(self, root: Element) -> None:
        self._rules: dict[str, list[_Rule]] = defaultdict(list)
        source = " ".join("".join(sheet.itertext()) for sheet in root.iter("style"))
        for order, (selectors, body) in enumerate(_rule_blocks(source)):
            for selector in selectors.split(","):
                if steps := _steps(selector):
                    signs = [mark[0] for step in steps for mark in step.marks if mark != "*"]
                    rank = (signs.count("#"), signs.count("."), len(signs), order)
                    self._rules[min(steps[-1].marks)].append(_Rule(rank, steps, declared(body)))
        self._parents = {c: p for p in root.iter() for c in p} if self._rules else {}

    def style(self, element: Element, inherited: Style) -> Style:
        """The element's style. Its opacity includes its ancestors'; its font size is a number."""
        own = self._declared_for(element)
        style = {**inherited}
        for name in _NOT_INHERITED:
            style.pop(name, None)
        style.update(own)
        for name, value in own.items():
            if "var(" in value or "light-dark(" in value:
                style[name] = _resolved(value, style) or inherited.get(name, "")
        if "opacity" in own:
            opacity = share(style["opacity"]) * share(inherited.get("opacity"))
            style["opacity"] = repr(opacity)
        if "font-size" in own:
            outer, size = float(inherited["font-size"]), style["font-size"]
            style["font-size"] = repr(length(size, outer, outer, _FONT_SIZES.get(size, outer)))
        return style

    def _declared_for(self, element: Element) -> Style:
        own = {k: v.strip() for k, v in element.attrib.items() if k in _PROPERTIES}
        layers = [rule.declarations for rule in self._matching(element)] if self._rules else []
        layers.append(declared(element.get("style", "")))
        for layer in layers:
            own.update(layer)
        for layer in layers:
            own.update({name[1:]: value for name, value in layer.items() if name[0] == "!"})
        return {name: value for name, value in own.items() if value != "inherit"}

    def _matching(self, element: Element) -> list[_Rule]:
        rules = [rule for mark in _marks(element) for rule in self._rules.get(mark, ())]
        found = (rule for rule in rules if self._matches(element, rule.steps))
        return sorted(found, key=lambda rule: rule.rank)

    def _matches(self, element: Element, steps: Sequence[_Step]) -> bool:
        candidates = [element]
        for step in reversed(steps):
            hits = [candidate for candidate in candidates if step.marks <= _marks(candidate)]
            if not hits:
                return False
            if step.of_parent:
                candidates = [self._parents[hit] for hit in hits if hit in self._parents]
            elif step is not steps[0]:
                candidates = list(self._ancestors(hits[0]))
        return True

    def _ancestors(self, element: Element) -> Iterator[Element]:
        while element in self._parents:
            element = self._parents[element]
            yield element


def share(value: str | None) -> float:
    """An opacity, from 0 to 1."""
    return 1.0 if value is None else max(0.0, min(length(value, whole=1.0, default=1.0), 1.0))


@lru_cache(maxsize=1024)
def declared(text: str) -> Style:
    """The declarations of a rule or a style attribute. Important ones have `!` before the name."""
    found: Style = {}
    for declaration in _without_comments(text).split(";"):
        name, _, value = (part.strip() for part in declaration.partition(":"))
        value, important, _ = value.partition("!")
        for key, setting in _longhands(name if name.startswith("--") else name.lower(), value):
            found[important + key] = setting.strip()
    return found


def _longhands(name: str, value: str) -> list[tuple[str, str]]:
    if name == "marker":
        return [("marker-start", value), ("marker-end", value)]
    if name == "font":
        size = re.search(r"(?<![0-9.])[0-9.]+(px|pt|r?em|mm|cm|in|%)", value)
        return [("font-size", size[0])] if size else []
    return [(name, value)] if name and value else []


def _resolved(value: str, style: Style) -> str:
    """The value with its variables filled in, as it is on a light page."""
    argument = r"(?:[^(),]|\([^()]*\))"
    for _ in range(4):
        value = re.sub(
            rf"var\(\s*(--[\w-]+)\s*(?:,((?:{argument}|,)*))?\)",
            lambda match: style.get(match[1], match[2] or ""),
            value[:500],
        )
    light = re.match(rf"light-dark\(({argument}*),", value)
    return (light[1] if light else value).strip()


def _without_comments(text: str) -> str:
    return re.sub(r"/\*.*?(\*/|$)", "", text, flags=re.S)


def _rule_blocks(source: str) -> Iterator[tuple[str, str]]:
    """The selectors and body of each rule that holds on an ordinary screen."""
    heads: list[str] = []
    pieces = re.split(r"([{}])", _without_comments(source))
    for text, brace in zip(pieces[::2], pieces[1::2], strict=False):
        if brace == "{":
            heads.append(text.rpartition(";")[2].strip())
        elif heads:
            head = heads.pop()
            if all(re.fullmatch(r"@media\s+(all|screen)", outer) for outer in heads):
                yield head, text


def _steps(selector: str) -> tuple[_Step, ...]:
    """Nothing for selectors that depend on state, siblings or attributes."""
    selector = selector.replace(":root", "svg").strip()
    if not re.fullmatch(r"[\w\s.#*>-]+", selector):
        return ()
    return tuple(
        _Step(frozenset(re.findall(r"[.#]?[\w-]+", compound) or ["*"]), bool(child))
        for child, compound in re.findall(r"(>?)\s*([^\s>]+)", selector)
    )


def _marks(element: Element) -> set[str]:
    classes = (f".{name}" for name in element.get("class", "").split())
    return {"*", element.tag, f"#{element.get('id', '')}", *classes}
