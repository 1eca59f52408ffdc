"""Invariants that hold however badly a network is drawn."""

import random
import tempfile
from pathlib import Path

import shapely
from hypothesis import given
from hypothesis import strategies as st
from network_sketch import Sketch, found, links, names

from floorflow.importers import read_layout, write_layout
from netcore.errors import InputError

# Few values, some within the joining tolerance of others, so that things meet and nearly meet.
STEPS = st.sampled_from([0, 0.04, 1, 2, 2.07, 4, 6, 8, 8.5])
POINTS = st.tuples(STEPS, STEPS)
STROKES = st.lists(st.tuples(st.lists(POINTS, min_size=2, max_size=4), st.booleans()), max_size=12)


def sketch_of(folder, suffix, strokes):
    sketch = Sketch(Path(folder), suffix).box("A", 0, 0, 3, 3).box("B", 8, 8, 3, 3)
    for points, closed in strokes:
        sketch.line(*points, closed=closed and len(points) > 2)
    return sketch


@given(STROKES)
def test_the_layout_is_sound_and_writes_back(strokes):
    with tempfile.TemporaryDirectory() as folder:
        sketch = sketch_of(folder, "svg", strokes)
        layout = sketch.read(mode="drawn")
        shapes = {node.name: node.shape for node in layout.nodes}
        assert len(shapes) == len(layout.nodes)
        assert all(shape.is_valid for shape in shapes.values())
        for segment in layout.segments:
            assert segment.start != segment.end
            for name, point in (
                (segment.start, segment.points[0]),
                (segment.end, segment.points[-1]),
            ):
                assert shapes[name].distance(shapely.Point(point)) <= 0.002
        assert not found(layout, "detached-segment")
        write_layout(layout, Path(folder, "out.svg"), sketch.path)
        again = read_layout(Path(folder, "out.svg"))
        assert (names(again), links(again)) == (names(layout), links(layout))


@given(STROKES, st.integers(0, 9))
def test_order_changes_nothing(strokes, seed):
    with tempfile.TemporaryDirectory() as folder:
        sketch = sketch_of(folder, "svg", strokes)
        first = sketch.read(mode="drawn")
        random.Random(seed).shuffle(sketch.items)
        second = sketch.read(mode="drawn")
    assert (names(first), links(first)) == (names(second), links(second))


@given(STROKES, st.sampled_from(["0", "network", "paths"]))
def test_scribbles_give_a_layout_or_a_message(strokes, layer):
    with tempfile.TemporaryDirectory() as folder:
        sketch = Sketch(Path(folder), "svg", layer)
        for points, closed in strokes:
            sketch.line(*points, closed=closed and len(points) > 2)
        try:
            outcome = len(sketch.read(scale=None).nodes)
        except InputError as error:
            outcome = str(error).count("plan.svg")
    assert outcome > 0
