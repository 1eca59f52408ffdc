"""The sample clinic without its network layers, from either file format."""

from importlib.resources import files

import pytest
import shapely

from floorflow.importers import ImportSettings, read_layout

FOLDER = files("floorflow.samples.clinic")


def joins(layout):
    """Which rooms open into which. The corridors are one space, and count as one."""
    ends = ((segment.start, segment.end) for segment in layout.segments)
    return {frozenset("corridor" if "corridor" in end else end for end in pair) for pair in ends}


@pytest.mark.parametrize("name", ["clinic.dxf", "clinic.svg"])
def test_the_derived_rooms_are_the_drawn_ones(name):
    drawn = read_layout(FOLDER / name)
    derived = read_layout(FOLDER / name, ImportSettings(mode="derived"))
    rooms = {node.name: node.shape for node in derived.nodes if node.kind == "room"}
    assert rooms.keys() == {node.name for node in drawn.nodes}
    for node in drawn.nodes:
        assert rooms[node.name].contains(shapely.Point(node.centre))
    assert rooms["Exam 1"].bounds == pytest.approx((11.25, 14.5, 15.2, 18.7), abs=0.002)

    (outside,) = (node.name for node in derived.nodes if node.kind == "entrance")
    assert joins(derived) == joins(drawn) | {frozenset((outside, "Entrance"))}
    assert [finding for finding in derived.findings if finding.severity != "info"] == []
