import tempfile
from pathlib import Path

import ezdxf
import pytest
from floorflow.importers.formats import read_drawing, write_drawing
from format_files import area, bare_dxf, dxf_source, near, new_dxf, svg_source
from hypothesis import given
from hypothesis import strategies as st

from netcore.errors import InputError
from netcore.layout.drawing import Drawing, Origin, Shape, Text

SQUARE = ((0.0, 0.0), (10.0, 0.0), (10.0, 10.0), (0.0, 10.0))
HOLE = ((2.0, 2.0), (4.0, 2.0), (4.0, 4.0), (2.0, 4.0))
NODES, SEGMENTS = Origin("Network nodes"), Origin("Network segments")
NETWORK = Drawing(
    (
        Shape(SQUARE, True, (HOLE,), origin=NODES, name="Склад 🚚", stroke="#1f77b4"),
        Shape(((1, 1), (9, 9)), origin=SEGMENTS, arrow="end", stroke="#d62728", data={"a": "1"}),
    ),
    (Text("Склад 🚚", (5, 5), 0.5, origin=NODES),),
)
SUFFIXES = pytest.mark.parametrize("suffix", [".dxf", ".svg"])


def written(added, target, backdrop=Drawing(), original=None):  # noqa: B008
    write_drawing(added, target, backdrop=backdrop, original=original)
    return read_drawing(target)


def facts(shape):
    return (shape.points, shape.closed, shape.holes, shape.name, shape.arrow, dict(shape.data))


def assert_same_text(found, text):
    assert (found.text, found.origin.layer) == (text.text, text.origin.layer)
    assert (found.centre,) == near([text.centre], 1e-7)
    assert (found.height, found.rotation) == pytest.approx((text.height, text.rotation), rel=1e-9)


NUMBERS = st.floats(-1e7, 1e7)
WORDS = st.text(st.characters(exclude_categories=["Cs", "Cc", "Cn"]) | st.just("\n"), max_size=300)
RINGS = st.lists(st.tuples(NUMBERS, NUMBERS), min_size=1, max_size=5).map(tuple)
COMMON = {
    "name": WORDS,
    "data": st.dictionaries(WORDS, WORDS, max_size=2),
    "origin": st.just(NODES),
}
SHAPES = st.builds(
    Shape, RINGS, arrow=st.sampled_from(["", "start", "end", "both"]), **COMMON
) | st.builds(Shape, RINGS, st.just(True), st.lists(RINGS, max_size=2).map(tuple), **COMMON)


@SUFFIXES
@given(shapes=st.lists(SHAPES, min_size=1, max_size=3))
def test_added_shapes_come_back_exactly(suffix, shapes):
    with tempfile.TemporaryDirectory() as folder:
        drawing = written(Drawing(tuple(shapes)), Path(folder, f"out{suffix}"))
    assert list(map(facts, drawing.shapes)) == list(map(facts, shapes))
    assert {shape.origin.layer for shape in drawing.shapes} == {NODES.layer}
    assert drawing.skipped == ()


@SUFFIXES
def test_users_text_stays_text(tmp_path, suffix):
    names = ["<script>&amp;", r"C:\P{x}\U+0041", "50%%d %<a>%", "a^J b^", "$x$ =1+1", "two  gaps"]
    names += ["Exam 1\n12 m²\nEast", "Rectangle 1", "x\\" * 200, "^" * 300]
    texts = [
        Text(name, (1e6 + 0.1, -3.3), 0.25, 35.0 * i - 170, NODES) for i, name in enumerate(names)
    ]
    shapes = [Shape(SQUARE, True, name=name, origin=NODES) for name in names]
    drawing = written(Drawing(tuple(shapes), tuple(texts)), tmp_path / f"out{suffix}")
    assert [shape.name for shape in drawing.shapes] == names
    for found, text in zip(drawing.texts, texts, strict=True):
        assert_same_text(found, text)


@pytest.mark.parametrize("suffix", [".dxf", ".SVG", ".svgz"])
def test_the_backdrop_goes_beneath(tmp_path, suffix):
    wall = Shape(SQUARE, True, (HOLE,), origin=Origin("Walls: 1/2"), stroke=None, fill="#33333380")
    stale = Shape(((0, 0), (1, 1)), origin=SEGMENTS)
    drawing = written(NETWORK, tmp_path / f"out{suffix}", Drawing((wall, stale)))
    under, *added = drawing.shapes
    assert (area(under), under.fill, under.stroke) == (96, "#33333380", None)
    assert list(map(facts, added)) == list(map(facts, NETWORK.shapes))
    assert [shape.stroke for shape in added] == ["#1f77b4", "#d62728"]


@SUFFIXES
def test_outlines_of_one_pen_keep_their_fills(tmp_path, suffix):
    fills = ["#f2f2f2", "#c69c6d", None]
    backdrop = Drawing(tuple(Shape(SQUARE, True, stroke="#000000", fill=fill) for fill in fills))
    drawing = written(NETWORK, tmp_path / f"out{suffix}", backdrop)
    assert [shape.fill for shape in drawing.shapes[:3]] == fills


def test_a_new_dxf_passes_audit_with_coloured_layers_and_its_unit(tmp_path):
    target = tmp_path / "out.dxf"
    assert written(NETWORK, target).declared_metres_per_unit is None
    backdrop = Drawing((Shape(SQUARE, True, stroke=None, fill="#333333"),), (), 0.001)
    assert written(NETWORK, target, backdrop).declared_metres_per_unit == 0.001
    document = ezdxf.readfile(target)
    audit = document.audit()
    assert (audit.errors, audit.fixes) == ([], [])
    assert document.layers.get(SEGMENTS.layer).rgb == (0xD6, 0x27, 0x28)
    assert len(document.modelspace().query("SOLID")) == 1  # the arrowhead


def dxf_original(version):
    document, space = new_dxf(version)
    document.blocks.new("door").add_arc((0, 0), 1, 0, 90)
    space.add_blockref("door", (3, 3), {"layer": "Двери"})
    document.layers.add("NETWORK NODES").freeze()
    space.add_circle((0, 0), 1, {"layer": "NETWORK NODES"})
    return dxf_source(document)


SVG_ORIGINAL = b"<!-- keep me -->" + svg_source(
    '<style>path{fill:red}</style><circle id="Column" r="1"/>'
    '<g transform="scale(3)"><g id="Network_x20_nodes"><rect width="1" height="1"/></g></g>',
    'viewBox="-5 -20 40 30" width="10cm"',
)


@pytest.mark.parametrize("kind", ["R12", "R2000", "R2018", "bare", "svg"])
def test_the_original_is_kept_and_earlier_layers_are_replaced(tmp_path, kind):
    made = {"svg": SVG_ORIGINAL, "bare": bare_dxf("0 LINE 8 Walls 10 1 20 2 11 3 21 4")}
    content, suffix = made.get(kind) or dxf_original(kind), ".svg" if kind == "svg" else ".dxf"
    original, once, twice = (tmp_path / f"{name}{suffix}" for name in ("plan", "once", "twice"))
    original.write_bytes(content)
    before = read_drawing(original)
    written(NETWORK, once, original=original)
    after = written(NETWORK, twice, original=once)
    assert after.shapes[0] == before.shapes[0]
    assert list(map(facts, after.shapes[1:])) == list(map(facts, NETWORK.shapes))
    (text,) = after.texts
    assert_same_text(text, NETWORK.texts[0])
    assert after.declared_metres_per_unit == before.declared_metres_per_unit
    assert original.read_bytes() == content
    if kind == "svg":
        assert b"<!-- keep me -->" in twice.read_bytes()
    else:
        audit = ezdxf.readfile(twice).audit()
        assert (audit.errors, audit.fixes) == ([], [])


def test_an_original_of_the_other_format_gives_way_to_the_backdrop(tmp_path):
    original = tmp_path / "plan.svg"
    original.write_bytes(SVG_ORIGINAL)
    drawing = written(NETWORK, tmp_path / "out.dxf", read_drawing(original), original)
    assert area(drawing.shapes[0]) == pytest.approx(3.14, rel=0.01)
    assert len(drawing.shapes) == 3


def test_refusals_leave_the_folder_as_it_was(tmp_path):
    original = tmp_path / "plan.svg"
    original.write_bytes(SVG_ORIGINAL)
    for target, source, says in [
        (original, original, "Choose another name"),
        (tmp_path / "out.pdf", None, r"\.dxf or \.svg"),
        (tmp_path / "out.dxf", tmp_path / "gone.dxf", r"gone\.dxf.*no such file"),
    ]:
        with pytest.raises(InputError, match=says):
            write_drawing(NETWORK, target, backdrop=Drawing(), original=source)
    assert list(tmp_path.iterdir()) == [original]
    assert original.read_bytes() == SVG_ORIGINAL
