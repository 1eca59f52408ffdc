import math
import random
from itertools import combinations, pairwise

import networkx as nx
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from scenes import box, graph, line

import floorflow as ff

# Outlines in a 10 m cell, with the corners at which a shortest way can bend.
OUTLINES = [
    (((0, 0), (10, 0), (10, 10), (0, 10)), ()),
    (((0, 0), (10, 0), (10, 3), (3, 3), (3, 10), (0, 10)), ()),
    (((0, 0), (10, 0), (10, 10), (7, 10), (7, 3), (3, 3), (3, 10), (0, 10)), ()),
    (((0, 0), (10, 0), (10, 10), (0, 10)), (((1, 5), (1, 8), (4, 8), (4, 5)),)),
    (((5, 5),), ()),
]


def generated_layout(seed):
    chance = random.Random(seed)
    nodes = []
    for number in range(chance.randint(2, 9)):
        outline, holes = chance.choice(OUTLINES)
        moved = [
            tuple((x + number % 3 * 15, y + number // 3 * 15) for x, y in ring)
            for ring in (outline, *holes)
        ]
        nodes.append(ff.Node(f"N{number}", moved[0], tuple(moved[1:])))

    def point_in(node):
        left, bottom, right, top = node.shape.bounds
        while True:
            point = (chance.uniform(left, right), chance.uniform(bottom, top))
            if node.shape.intersects(shapely.Point(point)):
                return point

    segments = []
    for _ in range(chance.randint(1, 14)):
        a, b = chance.sample(nodes, 2)
        bends = [(chance.uniform(0, 40), chance.uniform(0, 40))] * chance.randint(0, 1)
        points = (point_in(a), *bends, point_in(b))
        segments.append(ff.Segment(a.name, b.name, points, one_way=chance.random() < 0.3))
    return ff.Layout(tuple(nodes), tuple(segments))


def reference_graph(layout):
    """Every straight line that stays in a node, between its centre, corners and segment ends."""
    reference = nx.MultiDiGraph()
    stops = {n.name: {n.centre, *n.polygon, *sum(n.holes, ())} for n in layout.nodes}
    for s in layout.segments:
        stops[s.start].add(s.points[0])
        stops[s.end].add(s.points[-1])
        ends = [(s.start, s.points[0]), (s.end, s.points[-1])]
        length = shapely.LineString(s.points).length
        reference.add_edge(*ends, weight=length)
        if not s.one_way:
            reference.add_edge(*ends[::-1], weight=length)
    for node in layout.nodes:
        reference.add_node((node.name, node.centre))
        for a, b in combinations(stops[node.name], 2):
            if node.shape.buffer(1e-9).covers(shapely.LineString([a, b])):
                reference.add_edge((node.name, a), (node.name, b), weight=math.dist(a, b))
                reference.add_edge((node.name, b), (node.name, a), weight=math.dist(a, b))
    return reference


@given(st.integers(0, 10**6))
def test_route_lengths_agree_with_networkx(seed):
    layout = generated_layout(seed)
    reference = reference_graph(layout)
    for a in layout.nodes:
        lengths = nx.single_source_dijkstra_path_length(reference, (a.name, a.centre))
        for b in layout.nodes:
            expected = lengths.get((b.name, b.centre), math.inf)
            assert layout.distance(a.name, b.name) == pytest.approx(expected)
            if a is not b and expected < math.inf:
                points = layout.route(a.name, b.name)
                assert (points[0], points[-1]) == (a.centre, b.centre)
                assert sum(math.dist(p, q) for p, q in pairwise(points)) == pytest.approx(expected)


def test_a_route_crosses_a_node_straight_and_not_by_its_centre():
    layout = ff.Layout(
        (box("A", 0, 0, 2, 2), box("Hall", 0, 3, 20, 43), box("B", 18, 0, 20, 2)),
        (ff.Segment("A", "Hall", ((1, 1), (1, 4))), ff.Segment("B", "Hall", ((19, 1), (19, 4)))),
    )
    assert layout.distance("A", "B") == 3 + 18 + 3


def test_a_centre_is_inside_even_where_the_centroid_is_not():
    node = ff.Node("U", OUTLINES[2][0])
    assert not node.shape.contains(node.shape.centroid)
    assert node.shape.contains(shapely.Point(node.centre))


def test_routes_keep_their_clearance_from_walls():
    layout = ff.Layout(
        (
            ff.Node("A", ((1, -1),)),
            box("Hall", 0, 0, 20, 3, clearance=0.5),
            ff.Node("B", ((9, -1),)),
        ),
        (ff.Segment("A", "Hall", ((1, -1), (1, 0))), ff.Segment("B", "Hall", ((9, -1), (9, 0)))),
    )
    expected = [(1, -1), (1, 0), (1, 0.5), (9, 0.5), (9, 0), (9, -1)]
    assert list(layout.route("A", "B")) == [pytest.approx(point) for point in expected]


def test_the_shorter_of_two_parallel_segments_is_taken():
    assert graph(("A", "B", 9), ("A", "B", 4)).distance("B", "A") == pytest.approx(4)


def test_names_match_but_for_case_and_spacing():
    layout = line(("Exam 1", 0), ("Waiting room", 7))
    assert layout.distance("exam1", " WAITING  ROOM") == 7
    with pytest.raises(ff.InputError, match="no node 'Wating room'.*Did you mean 'Waiting room'"):
        layout.distance("Exam 1", "Wating room")


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [("Exam *", ["Exam 2", "EXAM3", "Exam 10", "Exam A"]), ("* 2", ["Exam 2", "Ward 2"])],
)
def test_a_star_matches_several_in_natural_order(pattern, expected):
    names = ["Exam 10", "Examination", "Exam A", "EXAM3", "Exam 2", "Ward 2"]
    layout = line(*((name, x) for x, name in enumerate(names)))
    assert sorted(layout.nodes[index].name for index in layout.find(pattern)) == sorted(expected)
    assert [names[i] for i in layout.find("Exam *") if names[i][-1] in "02"] == [
        "Exam 2",
        "Exam 10",
    ]
