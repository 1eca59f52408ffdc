"""The layout file and the exports."""

import json
import math
from pathlib import Path

import networkx as nx
import pytest
import shapely
from network_sketch import faults, found, two_rooms

from floorflow.importers import ImportSettings, read_layout, write_layout
from netcore.errors import InputError
from netcore.layout.export import to_networkx

VERSION_1 = Path(__file__).with_name("layout-version-1.json")
A = {"name": "A", "polygon": [[0, 0], [4, 0], [4, 4], [0, 4]]}
B = {"name": "B", "polygon": [[10, 0], [14, 0], [14, 4], [10, 4]]}


@pytest.fixture
def load(tmp_path):
    def load(document, **settings):
        path = tmp_path / "layout.json"
        path.write_text(document if isinstance(document, str) else json.dumps(document))
        return read_layout(path, ImportSettings(**settings))

    return load


def test_version_1_opens_and_loses_nothing(tmp_path):
    layout = read_layout(VERSION_1)
    hall, door = layout.nodes[0], layout.segments[0]
    assert (hall.shape.area, hall.clearance, hall.origin.handle) == (96, 0.25, "2F")
    assert (door.kind, door.width, door.name) == ("door", 0.9, "Front door")
    write_layout(layout, tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_bytes()) == json.loads(VERSION_1.read_bytes())


@pytest.mark.parametrize("derived", [False, True])
def test_a_stored_layout_is_the_same_layout(sketch, tmp_path, derived):
    if derived:
        two_rooms(sketch)
    else:
        sketch.box("Café", 0, 0).box("Café", 10, 0).box("", 20, 0).line((0, 0), (10, 0), (15, 0))
    layout = sketch.read(scale=None)
    write_layout(layout, tmp_path / "layout.json")
    assert read_layout(tmp_path / "layout.json") == layout


def test_a_file_written_by_hand_needs_little_and_is_checked(load):
    numbered = {"name": 101, "polygon": [[0, 9], [4, 9], [4, 12], [0, 9]], "colour": "red"}
    layout = load({"nodes": [A, B, numbered], "segments": [{"from": "A", "to": "B"}]})
    assert layout.segments[0].points == ((2, 2), (12, 2))
    assert (layout.nodes[2].name, len(layout.nodes[2].polygon)) == ("101", 3)
    assert faults(layout) == ["island"]


def test_storages_are_passed_over_with_a_note(load):
    storage = {"name": "S", "rows": 2, "positions": 10, "levels": 3}
    assert found(load({"nodes": [A], "storages": [storage]}), "skipped")


def test_findings_that_an_edit_has_mended_go(load):
    stale = {"severity": "warning", "code": "island", "message": "B is cut off."}
    layout = load({"nodes": [A, B], "segments": [{"from": "A", "to": "B"}], "findings": [stale]})
    assert layout.findings == ()


def test_a_scale_may_confirm_a_stored_one_but_not_change_it(load):
    document = {"source": {"metres_per_unit": 0.01, "scale_known": False}, "nodes": [A]}
    assert faults(load(document)) == ["unknown-scale"]
    assert faults(load(document, units="cm")) == []
    with pytest.raises(InputError, match="Import its drawing again"):
        load(document, scale=1)


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ("", "not valid JSON"),
        ('{"nodes": [\n{"name": ', "line 2"),
        ([1], "not a layout file"),
        ({"type": "FeatureCollection"}, "not a layout file"),
        ({"version": 2, "nodes": "new"}, "version is 2.*Upgrade"),
        ({"format": "floorflow-layout"}, "nodes is missing"),
        ({"nodes": []}, "at least 1"),
        ({"nodes": [A, 5]}, r"nodes\[1\] is 5.*an object"),
        ({"nodes": [A, A]}, r"nodes\[1\] repeats the name 'A'"),
        ({"nodes": [{**A, "kind": "shed"}]}, r"nodes\[0\].kind is \"shed\".*'entrance'"),
        ({"nodes": [{**A, "polygon": [[0, "x"]]}]}, r"nodes\[0\].polygon\[0\]\[1\]"),
        ({"nodes": [{**A, "polygon": [[0, math.nan]]}]}, "is NaN"),
        ({"nodes": [{**A, "polygon": [[0, 0], [1, 1]]}]}, "too few points"),
        ({"nodes": [{**A, "polygon": [[0, 0], [1, 1], [1, 0], [0, 1]]}]}, "Self-intersection"),
        ({"nodes": [A], "segments": [{"from": "A", "to": "a"}]}, "'a'.*Did you mean 'A'"),
        ({"nodes": [A], "source": {"metres_per_unit": 0}}, "source.metres_per_unit is 0"),
        ({"nodes": [A], "backdrop": {"shapes": [{"points": []}]}}, "no points"),
        ({"nodes": [A], "backdrop": {"shapes": [{"points": [[math.inf, 0]]}]}}, "finite"),
    ],
)
def test_a_bad_file_is_refused_with_the_place(load, document, message):
    with pytest.raises(InputError, match=rf"layout\.json: .*{message}"):
        load(document)


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"gone\.json: cannot read"):
        read_layout(tmp_path / "gone.json")


def test_an_unknown_suffix_writes_nothing(tmp_path):
    with pytest.raises(InputError, match=r"\.geojson"):
        write_layout(read_layout(VERSION_1), tmp_path / "plan.shp")
    assert list(tmp_path.iterdir()) == []


def test_a_weight_runs_from_centre_to_centre_by_the_shortest_segment(load):
    segments = [
        {"from": "A", "to": "B", "points": [[4, 2], [10, 2]]},
        {"from": "A", "to": "B", "points": [[2, 4], [12, 4]], "width": 2},
    ]
    layout = load({"nodes": [A, B], "segments": segments})
    graph = to_networkx(layout)
    assert not graph.is_directed()
    assert (graph.nodes["B"]["x"], graph.nodes["B"]["area"]) == (12, 16)
    edge = {"length": 10, "weight": 10, "segment_length": 6, "kind": "path", "one_way": False}
    assert graph.edges["A", "B"] == edge
    every = to_networkx(layout, parallel=True).edges(data="length")
    assert sorted(length for *_, length in every) == [10, 14]


def test_a_weight_goes_round_corners(load):
    # The inner corner at (16, 8) hides the end at (16, 10) from the centroid.
    ell = {"name": "L", "polygon": [[0, 0], [20, 0], [20, 10], [16, 10], [16, 8], [0, 8]]}
    spot = {"name": "J", "polygon": [[16, 12]]}
    segment = {"from": "L", "to": "J", "points": [[16, 10], [16, 12]]}
    graph = to_networkx(load({"nodes": [ell, spot], "segments": [segment]}))
    centroid = ((160 * 10 + 8 * 18) / 168, (160 * 4 + 8 * 9) / 168)
    assert graph.edges["L", "J"]["length"] == pytest.approx(math.dist(centroid, (16, 8)) + 2 + 2)


def test_one_way_segments_make_a_directed_graph():
    assert set(to_networkx(read_layout(VERSION_1)).edges) == {
        ("Hall", "Entrance"),
        ("Entrance", "Hall"),
        ("Junction 1", "Entrance"),
    }


def test_graphml(load, tmp_path):
    odd = {**B, "name": "<Склад> & co", "label": "bell\x07"}
    layout = load({"nodes": [A, odd], "segments": [{"from": "A", "to": odd["name"]}]})
    write_layout(layout, tmp_path / "plan.graphml")
    graph = nx.read_graphml(tmp_path / "plan.graphml")
    assert graph.edges["A", odd["name"]]["weight"] == 10


def test_geojson(tmp_path):
    layout = read_layout(VERSION_1)
    write_layout(layout, tmp_path / "plan.geojson")
    features = json.loads((tmp_path / "plan.geojson").read_bytes())["features"]
    shapes = [shapely.geometry.shape(feature["geometry"]) for feature in features]
    assert [(f["properties"]["feature"], f["geometry"]["type"]) for f in features] == [
        *[("node", "Polygon")] * 2,
        ("node", "Point"),
        *[("segment", "LineString")] * 2,
        ("finding", "Point"),
    ]
    assert (shapes[0].area, shapes[0].exterior.is_ccw) == (96, True)
    assert (features[4]["properties"]["from"], shapes[4].length) == ("Junction 1", 4)
