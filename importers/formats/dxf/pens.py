"""The layer, colour and visibility of DXF entities, which they may inherit from an insert."""

from functools import cache
from typing import Any, NamedTuple

from ezdxf.colors import aci2rgb
from ezdxf.document import Drawing as Document

from .texts import unescaped

_BY_BLOCK, _BY_LAYER, _BLACK_ON_PAPER = 0, 256, 7


class Pen(NamedTuple):
    layer: str = "0"
    colour: str = "#000000"
    off: bool = False
    frozen: bool = False
    """Unlike a layer that is off, this also hides what an insert draws on other layers."""


class Pens:
    def __init__(self, document: Document) -> None:
        self._layers = {
            layer.dxf.name.lower(): Pen(
                unescaped(layer.dxf.name),
                _colour(abs(layer.dxf.color), layer.dxf.get("true_color")),
                layer.is_off(),
                layer.is_frozen(),
            )
            for layer in document.layers
        }

    def of(self, entity: Any, insert: Pen | None) -> Pen:
        dxf = entity.dxf
        if not dxf.is_supported("layer"):
            return self._layer(_raw_layer(entity))
        name, index, true_colour = dxf.layer, dxf.get("color", _BY_LAYER), dxf.get("true_color")
        pen = self._layer(insert.layer if insert and name == "0" else name)
        if index == _BY_BLOCK and true_colour is None:
            pen = pen._replace(colour=(insert or Pen()).colour)
        elif index != _BY_LAYER or true_colour is not None:
            pen = pen._replace(colour=_colour(index, true_colour))
        if dxf.get("invisible") or (insert and insert.frozen):
            pen = pen._replace(frozen=True)
        return pen

    def _layer(self, name: str) -> Pen:
        key = name.lower()
        if key not in self._layers:
            plain = unescaped(name)
            same = (pen for pen in self._layers.values() if pen.layer == plain)
            self._layers[key] = next(same, Pen(plain)) if not plain.isascii() else Pen(plain)
        return self._layers[key]


def _raw_layer(entity: Any) -> str:
    """The layer of an entity whose type ezdxf does not know."""
    return str(entity.graphic_properties().get("layer", "0"))


@cache
def _colour(index: int, true_colour: int | None) -> str:
    if true_colour is not None:
        return f"#{true_colour & 0xFFFFFF:06x}"
    if index == _BLACK_ON_PAPER or not 0 < index < 256:
        return "#000000"
    return "#{:02x}{:02x}{:02x}".format(*aci2rgb(index))
