"""A layout for other programs: a networkx graph, GraphML and GeoJSON."""

import io
import json
import math
import re
from collections import defaultdict
from typing import Any

import networkx as nx
import numpy as np
import shapely
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from netcore.layout.drawing import Point
from netcore.layout.interior import Interior
from netcore.layout.layout import Layout
from netcore.layout.network import EXACT, Node, shapes_of
from netcore.layout.store import node_record, segment_record

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def to_networkx(layout: Layout, *, parallel: bool = False) -> "nx.Graph[str]":
    """The network as a Graph of node names, or a DiGraph if any segment is one-way.

    An edge's `length` and `weight` are the metres from one node's centre to the other's by way
    of that segment. Of several segments between two nodes the shortest way is kept, unless
    `parallel` asks for a multigraph.
    """
    directed = any(segment.one_way for segment in layout.segments)
    kinds = (nx.MultiGraph, nx.MultiDiGraph) if parallel else (nx.Graph, nx.DiGraph)
    graph: nx.Graph[str] = kinds[directed]()
    for node in layout.nodes:
        x, y = node.centre
        graph.add_node(node.name, x=x, y=y, label=node.label, kind=node.kind, area=node.shape.area)
    ways = zip(_centre_to_centre(layout), layout.segments, strict=True)
    for length, segment in sorted(ways, key=lambda way: -way[0]):
        facts: dict[str, Any] = {"length": length, "weight": length, "kind": segment.kind}
        facts |= {"segment_length": float(segment.length), "one_way": segment.one_way}
        if segment.width is not None:
            facts["width"] = float(segment.width)
        ends = [(segment.start, segment.end)]
        if directed and not segment.one_way:
            ends.append((segment.end, segment.start))
        for start, end in ends:
            if not parallel and graph.has_edge(start, end):
                graph.remove_edge(start, end)
            graph.add_edge(start, end, **facts)
    return graph


def _centre_to_centre(layout: Layout) -> list[float]:
    lengths = [float(segment.length) for segment in layout.segments]
    ends = defaultdict(list)
    for index, segment in enumerate(layout.segments):
        ends[segment.start].append((index, segment.points[0]))
        ends[segment.end].append((index, segment.points[-1]))
    shapes = shapes_of(layout.nodes)
    convex = shapely.area(shapely.convex_hull(shapes)) - shapely.area(shapes) < EXACT**2
    for node, is_convex in zip(layout.nodes, convex, strict=True):
        points = [point for _, point in ends[node.name]]
        if not points or (is_convex and not node.clearance):
            inside = [math.dist(node.centre, point) for point in points]
        else:
            inside = _from_centre(node, points)
        for (index, _), length in zip(ends[node.name], inside, strict=True):
            lengths[index] += length
    return lengths


def _from_centre(node: Node, targets: list[Point]) -> list[float]:
    """Lengths of the shortest ways inside the node, all from one search."""
    interior = Interior(node)
    stops = np.array([node.centre, *targets])
    footholds = np.array([interior.foothold((x, y)) for x, y in stops.tolist()])
    points = np.concatenate([footholds, interior.corners])
    first, second = interior.sight_lines(points)
    lengths = np.hypot(*(points[first] - points[second]).T)
    graph = csr_array((lengths, (first, second)), shape=(len(points), len(points)))
    across = dijkstra(graph, directed=False, indices=[0])[0, : len(stops)]
    steps = np.hypot(*(stops - footholds).T)
    return [float(length) for length in (steps[0] + across + steps)[1:]]


def to_graphml(layout: Layout) -> str:
    """The graph of `to_networkx`, with an edge for every segment."""
    graph = to_networkx(layout, parallel=True)
    for number, (*_, facts) in enumerate(graph.edges(data=True)):
        facts["id"] = f"e{number}"
    buffer = io.BytesIO()
    nx.write_graphml_xml(graph, buffer, named_key_ids=False, edge_id_from_attribute="id")
    return _NOT_XML.sub("\ufffd", buffer.getvalue().decode())


def to_geojson(layout: Layout) -> str:
    """Nodes, segments and placed findings as features, in the plan's metres."""
    shapes = shapely.orient_polygons(shapes_of(layout.nodes))
    features = [
        _feature("node", json.loads(geometry), node_record(node))
        for node, geometry in zip(layout.nodes, shapely.to_geojson(shapes), strict=True)
    ]
    for segment in layout.segments:
        line = {"type": "LineString", "coordinates": segment.points}
        features.append(
            _feature("segment", line, segment_record(segment) | {"length": segment.length})
        )
    for finding in layout.findings:
        if finding.x is not None:
            point = {"type": "Point", "coordinates": (finding.x, finding.y)}
            features.append(_feature("finding", point, finding.to_json()))
    collection = {"type": "FeatureCollection", "features": features}
    return json.dumps(collection, ensure_ascii=False) + "\n"


def _feature(what: str, geometry: object, record: dict[str, object]) -> dict[str, object]:
    facts = {key: fact for key, fact in record.items() if key not in {"polygon", "holes", "points"}}
    return {"type": "Feature", "geometry": geometry, "properties": {"feature": what, **facts}}
