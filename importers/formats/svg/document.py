"""The XML of an SVG file."""

import re
from xml.etree.ElementTree import Element, ParseError, fromstring

from ..reading import UnreadableError, check_nesting, check_size

SVG = "http://www.w3.org/2000/svg"
_HTML = "http://www.w3.org/1999/xhtml"
INKSCAPE = "http://www.inkscape.org/namespaces/inkscape"
DATA = "data-floorflow"
"""The attribute that holds floorflow's own keys as JSON, and marks a shape that it wrote."""

_CUT_SHORT = {3, 5, 6, 20}
"""expat's codes for a file that ends too soon."""
_LONGEST_POINT = 40
"""Characters of path data; by this, a file with too many points is refused before it is walked."""

_Size = tuple[int, int]
"""Elements, and a lower bound on points."""


class Document:
    """The elements of a file, with the namespaces taken off those of SVG and HTML."""

    def __init__(self, content: bytes) -> None:
        check_size(content.count(b"<") - content.count(b"</"))
        self.root = _parse(content)
        self.by_id: dict[str, Element] = {}
        for element in self.root.iter():
            element.tag = element.tag.removeprefix(f"{{{SVG}}}").removeprefix(f"{{{_HTML}}}")
            if "id" in element.attrib:
                self.by_id.setdefault(element.attrib["id"], element)
        if self.root.tag != "svg":
            raise UnreadableError(
                f"it is <{self.root.tag.rpartition('}')[2]}>, not <svg>. Export the plan as SVG."
            )
        check_size(*self._expanded_size(self.root, {}, 0))

    def target(self, element: Element) -> Element | None:
        """What an element's href points to in this file. Other files are never opened."""
        link = href(element)
        return self.by_id.get(link[1:]) if link.startswith("#") else None

    def referred_to(self, value: str) -> Element | None:
        """The element in a value such as `url(#arrow)`."""
        match = re.match(r"""url\(\s*["']?#([^)"']+)""", value)
        return self.by_id.get(match[1].strip()) if match else None

    def _expanded_size(self, element: Element, sizes: dict[Element, _Size], depth: int) -> _Size:
        if element not in sizes:
            check_nesting(depth)
            sizes[element] = (1, 0)  # what it counts for inside itself
            data = element.get("d") or element.get("points") or ""
            elements, points = 1, len(data) // _LONGEST_POINT
            target = self.target(element) if element.tag == "use" else None
            for part in element if target is None else [target]:
                more_elements, more_points = self._expanded_size(part, sizes, depth + 1)
                elements, points = elements + more_elements, points + more_points
            sizes[element] = (elements, points)
        return sizes[element]


def href(element: Element) -> str:
    return (element.get("href") or element.get("{http://www.w3.org/1999/xlink}href", "")).strip()


def _parse(content: bytes) -> Element:
    try:
        return fromstring(content.lstrip(b" \t\r\n"))
    except ParseError as error:
        if error.code in _CUT_SHORT:
            raise UnreadableError(
                f"it is cut short at line {error.position[0]}. Export or copy it again."
            ) from error
        raise UnreadableError(
            f"it is not well-formed SVG ({error}). Mend that line, or export the plan again."
        ) from error
    except (LookupError, ValueError) as error:
        raise UnreadableError(
            f"its encoding is not supported ({error}). Save it as UTF-8."
        ) from error
