"""Weighing the evidence for a scale, and saying what it was."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median

import numpy as np
import shapely

from netcore.layout.drawing import Drawing
from netcore.layout.findings import Finding, counted
from netcore.layout.network import polygons_of

from ..derive import swing_radii
from ..drawn.layers import is_on_network_layer
from .bars import AGREEMENT
from .lines import ScaleLine
from .units import UNITS, described

Range = tuple[float, float]

USUAL_DOOR = 0.87
"""Metres. Leaves are 0.8 m in most houses and 0.9 m or 36 inches in public buildings."""
TYPICAL_DOOR = (0.68, 1.1)
"""A standard unit that gives the median leaf such a width is taken to be the drawing's."""
POSSIBLE_DOOR = (0.5, 1.6)
"""A scale that gives it any other width is contradicted."""
ENOUGH_DOORS = 3
"""Fewer arcs could be furniture, so they alone cannot overrule anything."""

POSSIBLE_BUILDING, TYPICAL_BUILDING = (3.0, 3000.0), (12.0, 120.0)
POSSIBLE_ROOM, TYPICAL_ROOM = (0.1, 300.0), (1.5, 15.0)
"""Metres across. The typical ranges span a factor of ten, so one metric unit at most fits."""

DOORS_ACROSS = 170
"""A plan with n doors is at most this many door widths across, times the root of n.

Arcs that are smaller still, against the plan, are symbols and not doors.
"""
LARGEST_GUESS = 300.0
"""Metres across. Small named shapes are less likely to be rooms than a plan is to exceed this."""

HOW_TO_SET = "If that is wrong, give --scale or --units, or `scale` in the model file's `plan`."


@dataclass(frozen=True)
class Scale:
    metres_per_unit: float
    evidence: str
    known: bool = True
    doubt: str = ""

    def findings(self) -> list[Finding]:
        """An unknown scale is left to the topology check, which also sees stored layouts."""
        findings = [Finding("info", "scale", self.evidence, HOW_TO_SET)] if self.known else []
        if self.doubt:
            findings.append(Finding("warning", "doubtful-scale", self.doubt, HOW_TO_SET))
        return findings


def find_scale(drawing: Drawing, setting: float | None, lines: list[ScaleLine]) -> Scale:
    """From the setting, a scale line, the file's units or the doors, in that order."""
    sizes = _Sizes(drawing)
    if setting is not None:
        return _doubted(Scale(setting, f"{described(setting)}, as set."), sizes)
    declared = drawing.declared_metres_per_unit
    clear = [line for line in lines if len(line.readings) == 1]
    if clear:
        scale = _doubted(_from_lines(clear), sizes)
        unit = scale.metres_per_unit
        unused = [line for line in lines if not any(_agree(r, unit) for r in _units(line))]
        return _with_troubles(scale, unused)
    if ambiguous := [line for line in lines if line.readings]:
        settled = (_settled(line, declared, sizes) for line in ambiguous)
        return next(filter(None, settled), None) or _guess(sizes, ambiguous[0].trouble)
    return _with_troubles(_without_lines(declared, sizes, bool(lines)), lines)


def _units(line: ScaleLine) -> list[float]:
    return [_tidied(reading.metres_per_unit) for reading in line.readings]


def _agree(unit: float, other: float) -> bool:
    return abs(unit / other - 1) <= AGREEMENT


def _settled(line: ScaleLine, declared: float | None, sizes: "_Sizes") -> Scale | None:
    """The one reading of an ambiguous label that other evidence leaves."""
    possible = [unit for unit in _units(line) if not sizes.objection(unit)]
    is_one_line = line.bars == 1
    if stated := [unit for unit in possible if declared and _agree(unit, declared)]:
        possible, why = stated[:1], "agrees with the file's units"
    elif is_one_line or len(sizes.doors) >= ENOUGH_DOORS:
        why = (
            "gives the plan and its doors a possible size"
            if sizes.doors
            else "gives the plan a possible size"
        )
    else:
        return None
    if len(possible) != 1:
        return None
    evidence = f"{described(possible[0])}, from the line '{line.wording}'."
    return Scale(possible[0], f"{evidence} {line.trouble} Only this reading {why}.")


def _with_troubles(scale: Scale, lines: list[ScaleLine]) -> Scale:
    """The scale, with the reason why a scale label was not used."""
    troubled = sorted((line for line in lines if line.trouble), key=lambda line: not line.is_meant)
    if troubled and not scale.known:
        return replace(scale, evidence=f"{troubled[0].trouble} {scale.evidence}")
    if troubled and troubled[0].is_meant:
        return replace(scale, doubt=f"{scale.doubt or scale.evidence} {troubled[0].trouble}")
    return scale


def _without_lines(declared: float | None, sizes: "_Sizes", has_label: bool) -> Scale:
    if declared is None:
        lacking = "units or doors" if has_label else "units, scale line or doors"
        return _from_doors(sizes) or _guess(sizes, f"The file has no {lacking}.")
    if not (objection := sizes.objection(declared)):
        agreed = f", and {sizes.doors_at(declared)}" if sizes.doors_fit(declared) else ""
        return Scale(declared, f"{described(declared)}, as the file says{agreed}.")
    refusal = f"The file says {described(declared)}, but then {objection}."
    if scale := _from_doors(sizes):
        evidence = f"{scale.evidence} {refusal}"
        return replace(scale, evidence=evidence, doubt=scale.doubt and f"{scale.doubt} {refusal}")
    guess = _guess(sizes, refusal)
    if {declared, guess.metres_per_unit} <= {UNITS["mm"], UNITS["cm"], UNITS["m"]} and (
        guess.metres_per_unit != declared and not sizes.objection(guess.metres_per_unit)
    ):
        # A metric template with the wrong one of its units is the commonest slip of all.
        return replace(guess, known=True, doubt=guess.evidence)
    return guess


def _from_lines(lines: list[ScaleLine]) -> Scale:
    first = lines[0]
    unit = _units(first)[0]
    scale = Scale(unit, f"{described(unit)}, from the line '{first.wording}'.")
    for other in lines[1:]:
        if not _agree(theirs := _units(other)[0], unit):
            rival = f"The line '{other.wording}' gives {described(theirs)}."
            return replace(scale, doubt=f"{scale.evidence} {rival}")
    return scale


def _tidied(number: float) -> float:
    """Without the noise that division leaves in the last digits."""
    return float(f"{number:.9g}")


def _from_doors(sizes: "_Sizes") -> Scale | None:
    if not sizes.doors:
        return None
    door = median(sizes.doors)
    standard = (UNITS[name] for name in ("mm", "cm", "dm", "m", "in", "ft"))
    fitting = (unit for unit in standard if _within(door * unit, TYPICAL_DOOR))
    unit = next(fitting, float(f"{USUAL_DOOR / door:.3g}"))
    if sizes.objection(unit):
        return None
    evidence = f"{described(unit)}, because then {sizes.doors_at(unit)}."
    if unit not in UNITS.values():
        doubt = f"{evidence} No standard unit fits, so lengths may be 15% out."
        return Scale(unit, evidence, doubt=doubt)
    return Scale(unit, evidence, doubt=evidence if len(sizes.doors) < ENOUGH_DOORS else "")


def _guess(sizes: "_Sizes", reason: str) -> Scale:
    """The power of ten that gives rooms, or else the building, a typical size."""
    size, typical = (sizes.room, TYPICAL_ROOM) if sizes.room else (sizes.building, TYPICAL_BUILDING)
    power = math.ceil(math.log10(typical[0] / size)) if size else 0
    likely = (POSSIBLE_BUILDING[0], LARGEST_GUESS)
    if sizes.building and not _within(sizes.building * 10.0**power, likely):
        power = math.ceil(math.log10(TYPICAL_BUILDING[0] / sizes.building))
    unit = float(f"1e{power}")
    across = f"which makes the plan {sizes.building * unit:,.0f} m across"
    return Scale(unit, f"{reason} It is read as {described(unit)}, {across}.", known=False)


def _doubted(scale: Scale, sizes: "_Sizes") -> Scale:
    if objection := sizes.objection(scale.metres_per_unit):
        return replace(scale, doubt=f"{scale.evidence} But then {objection}.")
    return scale


def _figure(metres: float) -> str:
    return f"{metres:,.0f}" if metres >= 10 else f"{metres:.2g}"


def _within(number: float, limits: Range) -> bool:
    return limits[0] <= number <= limits[1]


class _Sizes:
    """Things of known size in the drawing, measured in its own unit."""

    def __init__(self, drawing: Drawing) -> None:
        self._drawing = drawing

    @cached_property
    def doors(self) -> list[float]:
        """Arcs that may be routes of a drawn network are left out."""
        shapes = tuple(shape for shape in self._drawing.shapes if not is_on_network_layer(shape))
        if not any(shape.curved for shape in shapes):
            return []
        radii = swing_radii(replace(self._drawing, shapes=shapes))
        widest = DOORS_ACROSS * math.sqrt(len(radii)) * median(radii or [0])
        return radii if self.building <= widest else []

    @cached_property
    def building(self) -> float:
        """The longer side of the drawing, less the few strays that lie far off."""
        points = [point for shape in self._drawing.shapes for point in shape.points]
        low, high = np.quantile(points, [0.01, 0.99], axis=0, method="nearest")
        return float((high - low).max())

    @cached_property
    def room(self) -> float:
        """The median width of outlines that have a name or hold a text; 0 if there are none."""
        shapes = [shape for shape in self._drawing.shapes if shape.closed and len(shape.points) > 2]
        outlines = polygons_of([shape.points for shape in shapes])
        is_room = np.array([bool(s.name or s.chosen_id) and not s.block for s in shapes], bool)
        labels = shapely.points(np.reshape([text.centre for text in self._drawing.texts], (-1, 2)))
        is_room[shapely.STRtree(outlines).query(labels)[1]] = True
        widths = np.sqrt(shapely.area(outlines[is_room]))
        return float(np.median(widths)) if len(widths) > 1 else 0.0

    def doors_fit(self, unit: float) -> bool:
        return bool(self.doors) and _within(median(self.doors) * unit, POSSIBLE_DOOR)

    def doors_at(self, unit: float) -> str:
        width = median(self.doors) * unit
        return f"a door is {_figure(width)} m wide (from {counted(len(self.doors), 'swing')})"

    def objection(self, unit: float) -> str:
        """What would have an impossible size at this scale, if anything."""
        if not _within(self.building * unit, POSSIBLE_BUILDING):
            return f"the whole plan is {_figure(self.building * unit)} m across"
        if len(self.doors) >= ENOUGH_DOORS:
            return "" if self.doors_fit(unit) else self.doors_at(unit)
        if self.room and not _within(self.room * unit, POSSIBLE_ROOM):
            return f"a room is {_figure(self.room * unit)} m across"
        return ""
