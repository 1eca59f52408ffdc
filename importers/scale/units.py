"""Units of length, as people write them."""

import math

UNITS = {
    "mm": 0.001,
    "cm": 0.01,
    "dm": 0.1,
    "m": 1.0,
    "km": 1000.0,
    "in": 0.0254,
    "ft": 0.3048,
    "yd": 0.9144,
}

_SPELLINGS = {
    "mm": "millimetre millimetres millimeter millimeters мм 毫米",
    "cm": "centimetre centimetres centimeter centimeters см 厘米",
    "dm": "decimetre decimetres decimeter decimeters дм",
    "m": "metre metres meter meters mètre mètres metro metros м метр метра метров 米",
    "km": "kilometre kilometres kilometer kilometers км",
    "in": 'inch inches "',
    "ft": "foot feet '",
    "yd": "yard yards",
}
_METRES = {word: UNITS[unit] for unit in UNITS for word in (unit, *_SPELLINGS[unit].split())}


def metres_per(unit: str) -> float | None:
    return _METRES.get(unit.strip().casefold())


def described(metres_per_unit: float) -> str:
    """`1 unit = 1 mm`, or `1 unit = 0.3 m` where it is no standard unit."""
    for unit, metres in UNITS.items():
        if math.isclose(metres, metres_per_unit):
            return f"1 unit = 1 {unit}"
    return f"1 unit = {metres_per_unit:.4g} m"
