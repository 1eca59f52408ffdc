"""Checks on layouts built by hand."""

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from network_sketch import corners, faults, found

from netcore.layout.layout import Layout, Provenance
from netcore.layout.network import Node, Segment
from netcore.layout.topology import checked


def room(name, x, y=0, size=4):
    return Node(name, tuple(corners(x, y, size, size)))


def row(names, ways, mode="drawn"):
    """Rooms 10 m apart. A way is `A-B` or `A>B`."""
    x = {name: 10 * index for index, name in enumerate(names)}
    segments = [Segment(a, b, ((x[a], 0), (x[b], 0)), kind == ">") for a, kind, b in ways.split()]
    nodes = tuple(room(name, x[name]) for name in names)
    return checked(Layout(nodes, tuple(segments), Provenance(mode=mode)))


def test_an_island_is_a_warning_with_the_closest_place_to_join():
    (island,) = row("ABCDE", "A-B C-D D-E").findings
    assert (island.severity, island.code, island.x) == ("warning", "island", 12)
    assert "2 nodes ('A' and 'B')" in island.message
    assert "from 'B' to 'C', 6.00 m apart" in island.message


def test_an_island_may_be_closest_to_a_line_between_junctions():
    nodes = (room("A", 0), room("B", 40), Node("J", ((30, 0),), kind="junction"), room("C", 15, 5))
    segments = (Segment("A", "J", ((0, 0), (30, 0))), Segment("J", "B", ((30, 0), (40, 0))))
    (island,) = checked(Layout(nodes, segments)).findings
    assert "the segment between 'A' and 'J', 3.00 m apart" in island.message


def test_a_derived_room_that_nothing_joins_has_no_door():
    assert faults(row("ABC", "A-B", mode="derived")) == ["no-door"]


def test_one_way_traps():
    no_way_in, no_way_out = sorted(row("ABCDE", "A>B B-C C-D D>E").findings, key=lambda f: f.x)
    assert "no way from 'B' to 'A'" in no_way_in.message
    assert "into 'E', with no way back" in no_way_out.message
    assert (no_way_out.code, no_way_out.x) == ("one-way-trap", 40)


def test_a_one_way_circuit_is_no_trap():
    assert faults(row("ABC", "A>B B>C C>A")) == []


@given(st.lists(st.tuples(st.permutations("ABCDEFG"), st.sampled_from("->")), max_size=9))
def test_islands_and_traps_agree_with_networkx(ways):
    graph = nx.DiGraph()
    graph.add_nodes_from("ABCDEFG")
    for (a, b, *_), kind in ways:
        graph.add_edges_from([(a, b), (b, a)] if kind == "-" else [(a, b)])
    layout = row("ABCDEFG", " ".join(f"{a}{kind}{b}" for (a, b, *_), kind in ways))
    parts = nx.number_weakly_connected_components(graph)
    assert len(found(layout, "island")) == parts - 1
    traps = nx.number_strongly_connected_components(graph) - parts
    assert len(found(layout, "one-way-trap")) == traps


@pytest.mark.parametrize(
    ("other", "area"),
    [
        (room("B", 3, 1), "3.00"),
        (room("B", 0), "16.00"),
        (room("B", 4), None),  # touching
        (room("B", 3.97), None),  # a sliver
        (room("B", 1, size=1), None),  # nested
    ],
)
def test_overlapping_nodes(other, area):
    overlaps = found(checked(Layout((room("A", 0), other), ())), "overlapping-nodes")
    expected = [f"'A' and 'B' overlap by {area} m²."] if area else []
    assert [finding.message for finding in overlaps] == expected


@pytest.mark.parametrize(
    ("ways", "count"), [("A-B B-A", 1), ("A-B A-B A-B", 2), ("A>B B>A", 0), ("A>B A>B B>A", 1)]
)
def test_duplicate_segments(ways, count):
    assert faults(row("AB", ways)) == ["duplicate-segment"] * count


def test_two_doors_between_the_same_rooms_are_no_duplicates():
    segments = tuple(Segment("A", "B", ((0, y), (10, y))) for y in (0, 1))
    assert checked(Layout((room("A", 0), room("B", 10)), segments)).findings == ()


@pytest.mark.parametrize(("kind", "codes"), [("path", ["zero-length-segment"]), ("door", [])])
def test_only_a_door_may_have_no_length(kind, codes):
    segment = Segment("A", "B", ((2, 0), (2, 0)), kind=kind)
    assert faults(checked(Layout((room("A", 0), room("B", 4)), (segment,)))) == codes


def test_a_segment_that_misses_its_node_is_an_error():
    segment = Segment("A", "B", ((0, 0), (6, 0)))
    (error,) = checked(Layout((room("A", 0), room("B", 10)), (segment,))).findings
    assert (error.severity, error.code, error.x) == ("error", "detached-segment", 6)
    assert "2.00 m from 'B'" in error.message
