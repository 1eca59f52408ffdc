import math

import pytest
from format_files import area, bounds, left_out, near, read_svg

RECT = '<rect x="10" y="20" width="30" height="40"/>'
OUTER, SAME_WAY, OTHER_WAY = "M0 0H10V10H0Z", "M2 2H8V8H2Z", "M2 2V8H8V2Z"


@pytest.mark.parametrize(
    "root",
    [
        "",
        'viewBox="5 5 200 100"',
        'viewBox="0 0 200 100" width="297mm" height="210mm"',
        'viewBox="0 0 200 100" width="400pt" height="200pt"',
        'viewBox="-50 0 200 100" width="100%" height="50%"',
        'width="20cm" height="10cm" x="7"',
    ],
)
def test_the_unit_is_the_view_box_unit_whatever_the_page(root):
    drawing = read_svg(RECT, root)
    assert drawing.shapes[0].points == ((10, -20), (40, -20), (40, -60), (10, -60))
    assert drawing.declared_metres_per_unit is None


def test_lengths_with_units_and_percentages():
    (shape,) = read_svg('<rect x="1in" y="3pt" width="50%" height="25.4mm"/>').shapes
    assert bounds(shape) == (96, -100, 196, -4)


@pytest.mark.parametrize(
    ("attributes", "expected"),
    [
        ('x="100" y="10"', (110, -70, 140, -30)),
        ('x="100" width="50" height="50" viewBox="0 0 100 100"', (105, -30, 120, -10)),
        ('width="100" height="50" viewBox="0 0 100 100"', (30, -30, 45, -10)),
        ('viewBox="10 20 100 100" preserveAspectRatio="none"', (0, -40, 60, 0)),
    ],
)
def test_a_nested_svg_moves_only_what_it_holds(attributes, expected):
    inner, after = read_svg(f'<svg {attributes}>{RECT}</svg><line x2="100%"/>').shapes
    assert bounds(inner) == expected
    assert after.points == ((0, 0), (200, 0))


def test_transforms_apply_to_points_and_stroke_widths():
    line = '<line x2="1" transform="rotate(90)" stroke="red" stroke-width="3"/>'
    (shape,) = read_svg(f'<g transform="translate(10) scale(2)">{line}</g>').shapes
    assert shape.points == near([(10, 0), (10, -2)])
    assert shape.stroke_width == pytest.approx(6)


@pytest.mark.parametrize("radius", [0.009, 900])
def test_a_door_swing_lies_on_its_circle(radius):
    r, k = radius, 0.5523 * radius
    arc, cubic = read_svg(
        f'<path fill="none" d="M{r} 0A{r} {r} 0 0 1 0 {r}"/>'
        f'<path fill="none" d="M{r} 0C{r} {k} {k} {r} 0 {r}"/>'
    ).shapes
    for swing, error in ((arc, 1e-9), (cubic, 3e-4)):
        assert swing.curved
        assert 9 <= len(swing.points) <= 20
        assert all(math.hypot(*p) == pytest.approx(r, rel=error) for p in swing.points)
        assert bounds(swing) == (0, -r, r, 0)


@pytest.mark.parametrize(
    ("element", "expected"),
    [
        ('<circle r="2"/>', 4 * math.pi),
        ('<ellipse rx="2" ry="3"/>', 6 * math.pi),
        ('<rect width="4" height="4" rx="1"/>', 12 + math.pi),
        ('<path d="M2 0A2 2 0 1 0 0 2L0 0z"/>', 3 * math.pi),
        ('<path d="M0 0a3 1 90 0 0 0 6z"/>', 1.5 * math.pi),
        ('<path d="M0 0Q3 6 6 0z"/>', 12),
        ('<polyline points="0,0 4,0 4,4 0,0" fill="none"/>', 8),
        ('<path d="M0 0h4v4" fill="grey"/>', 8),
    ],
)
def test_closed_shapes_have_their_area(element, expected):
    (shape,) = read_svg(element).shapes
    assert shape.closed
    assert shape.points[0] != shape.points[-1]
    assert area(shape) == pytest.approx(expected, rel=0.01)


def test_a_straight_bezier_is_a_line_and_a_stroked_corner_stays_open():
    line, corner = read_svg('<path d="M0 0C1 1 2 2 3 3"/><path d="M0 0h4v4" stroke="red"/>').shapes
    assert (line.points, line.curved, line.fill) == (((0, 0), (3, -3)), False, None)
    assert not corner.closed


def test_a_polyline_with_no_style_at_all_stays_open():
    assert not read_svg('<polyline points="0,0 4,0 4,4"/>').shapes[0].closed


@pytest.mark.parametrize(
    ("data", "style", "areas"),
    [
        (OUTER + OTHER_WAY, "", [64]),
        (OUTER + SAME_WAY, "", [100, 36]),
        (SAME_WAY + OUTER, "fill-rule:evenodd", [64]),
        (OUTER + SAME_WAY + "M4 4H6V6H4Z", "fill-rule:evenodd", [64, 4]),
        (OUTER + OTHER_WAY, "fill:none", [100, 36]),
        (OUTER + "m20 0h1v1h-1z", "", [100, 1]),
    ],
)
def test_subpaths_are_shapes_or_holes_by_the_fill_rule(data, style, areas):
    assert [area(s) for s in read_svg(f'<path d="{data}" style="{style}"/>').shapes] == areas


@pytest.mark.parametrize("data", ["M0 0L5 0L7", "M0 0L5 0 oops L9 9", "M0 0L5 0A1 1 0 3"])
def test_a_malformed_path_is_reported(data):
    drawing = read_svg(f'<path d="{data}"/>')
    assert [shape.points for shape in drawing.shapes] == [((0, 0), (5, 0))]
    assert "malformed" in drawing.skipped[0].advice


def test_definitions_are_not_drawn():
    tags = ("defs", "symbol", "marker", "mask", "clipPath", "pattern", "metadata")
    drawing = read_svg("".join(f"<{tag}>{RECT}<text>x</text></{tag}>" for tag in tags))
    assert (drawing.shapes, drawing.texts, drawing.skipped) == ((), (), ())


def test_use_places_a_symbol_as_a_block():
    first, second = read_svg(
        '<use xlink:href="#bed" x="5" width="20" height="20" fill="red" id="Bed_x20_A"/>'
        '<use href="#bed" width="10" height="10" transform="translate(0 50)"/>'
        '<symbol id="bed" viewBox="0 0 10 10"><rect width="10" height="5"/></symbol>'
    ).shapes
    assert (bounds(first), first.fill) == ((5, -10, 25, 0), "#ff0000")
    assert bounds(second) == (0, -55, 10, -50)
    assert (first.block, first.chosen_id, second.chosen_id) == ("bed", "Bed A", "")
    assert "" != first.instance != second.instance


def test_a_use_cycle_is_counted_and_the_rest_is_read():
    drawing = read_svg(f'<g id="loop">{RECT}<use href="#loop"/></g><use id="u" href="#u"/>')
    assert len(drawing.shapes) == 1
    assert left_out(drawing) == {("use", "loop"): 1, ("use", ""): 1}


def test_a_clip_path_cuts_lines_and_fills_but_the_edge_of_the_page_does_not():
    line, area_, overhanging = read_svg(
        '<clipPath id="c"><rect width="10" height="10"/></clipPath>'
        '<clipPath id="page"><rect width="200" height="100"/></clipPath>'
        '<g clip-path="url(#c)" transform="translate(50)"><path d="M20 5H-20"/>'
        '<rect x="5" y="5" width="50" height="50"/><circle cx="40" r="1"/><text y="70">x</text></g>'
        '<line x2="300" clip-path="url(#page)"/>'
    ).shapes
    assert line.points == ((60, -5), (50, -5))
    assert (bounds(area_), area_.closed) == ((55, -10, 60, -5), True)
    assert overhanging.points == ((0, 0), (300, 0))


def test_hidden_things_are_left_out_with_advice():
    drawing = read_svg(
        f'<g id="Network" class="off">{RECT}<g display="inline">{RECT}</g><text>a</text></g>'
        f'<g id="Old" visibility="hidden">{RECT}<line x2="1" visibility="visible"/></g>'
        "<style>.off { display: none }</style>"
    )
    assert [shape.points for shape in drawing.shapes] == [((0, 0), (1, 0))]
    assert left_out(drawing) == {("rect", "Network"): 2, ("text", "Network"): 1, ("rect", "Old"): 1}
    assert all("your network" in entry.advice for entry in drawing.skipped)


@pytest.mark.parametrize(
    ("sheet", "attributes", "fill"),
    [
        ("", "", "#000000"),
        (".a{fill:red}", 'fill="blue"', "#ff0000"),
        (".a{fill:red}", 'style="fill:#00f"', "#0000ff"),
        (".a{fill:red !important}", 'style="fill:blue"', "#ff0000"),
        ("#r{fill:red} rect.a{fill:blue}", "", "#ff0000"),
        (".b{fill:blue} .a{fill:red}", "", "#ff0000"),
        ("#walls rect{fill:red} #doors rect{fill:blue}", "", "#ff0000"),
        ("svg > rect{fill:blue} g>.a, x{fill:red}", "", "#ff0000"),
        ("/* c */ g{fill:red} .a:hover{fill:blue} @media print{.a{fill:blue}}", "", "#ff0000"),
        (":root{--wall:red} .a{fill:var(--wall)}", "", "#ff0000"),
        ("", 'style="fill:light-dark(rgb(255, 0, 0), var(--dark, #121212))"', "#ff0000"),
        ("g{color:red}", 'fill="currentColor"', "#ff0000"),
        ("g{opacity:.5}", 'fill="red" fill-opacity="40%"', "#ff000033"),
        ("", 'fill="url(#fade)"', "#ff0000"),
        ("", 'opacity="0"', None),
    ],
)
def test_the_cascade(sheet, attributes, fill):
    (shape,) = read_svg(
        f'<g id="walls"><rect id="r" class="a b" width="1" height="1" {attributes}/></g>'
        f'<linearGradient id="fade"><stop stop-color="red"/></linearGradient><style>{sheet}</style>'
    ).shapes
    assert shape.fill == fill


def test_a_pattern_fill_is_a_hatch():
    (shape,) = read_svg('<pattern id="p"/><circle r="1" fill="url(#p)" stroke="red"/>').shapes
    assert (shape.hatch, shape.fill, shape.stroke) == (True, None, "#ff0000")


MARKERS = """
<marker id="head" orient="auto"><path d="M0 0L10 5L0 10z"/></marker>
<marker id="open" orient="auto-start-reverse"><polyline points="0,0 10,5 0,10"/></marker>
<marker id="back" orient="auto"><path d="M0 0L10 5L0 10z" transform="rotate(180)"/></marker>
<marker id="dot" orient="auto"><circle r="3"/></marker>
<marker id="diamond" orient="auto"><path d="M0 5L5 0L10 5L5 10z"/></marker>
<marker id="tick" orient="auto"><path d="M0 0V10"/></marker>
"""


@pytest.mark.parametrize(
    ("start", "end", "arrow"),
    [
        ("", "head", "end"),
        ("open", "", "start"),
        ("back", "head", "both"),
        ("head", "head", "end"),
        ("dot", "open", "end"),
        ("diamond", "tick", ""),
        ("gone", "dot", ""),
    ],
)
def test_arrow_markers_but_not_others(start, end, arrow):
    line = f'<line x2="9" marker-start="url(#{start})" style="marker-end:url(#{end})"/>'
    assert [shape.arrow for shape in read_svg(MARKERS + line).shapes] == [arrow]
