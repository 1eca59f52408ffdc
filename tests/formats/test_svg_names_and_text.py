import pytest
from format_files import read_svg

BOX = 'width="4" height="4"'
WIDTH = 4 * 7.22  # of HHHH in Arial of size 10


@pytest.mark.parametrize(
    ("markup", "name", "chosen_id"),
    [
        (f'<rect {BOX} id="rect12" inkscape:label="Exam 1"/>', "Exam 1", ""),
        (f'<rect {BOX} inkscape:label="Union"/>', "Union", ""),
        (f'<rect {BOX} id="Exam_1" data-name="Exam 1"/>', "Exam 1", "Exam_1"),
        (f"<rect {BOX}><title> Exam\n 1 </title></rect>", "Exam 1", ""),
        (f'<g data-name="Lab"><g><rect {BOX}/></g><text>12 m2</text></g>', "Lab", ""),
        (f'<a id="2297"><rect {BOX} id="rect4"/></a>', "", "2297"),
        (f'<g id="outer"><rect {BOX} id="own"/></g>', "", "own"),
        (f'<g id="Rooms" data-name="Rooms"><rect {BOX}/><rect {BOX}/></g>', "", ""),
        (f'<g inkscape:groupmode="layer" inkscape:label="Lab"><rect {BOX}/></g>', "", ""),
        (f'<rect {BOX} id="Rectangle_3" data-name="Rectangle 3"/>', "", ""),
        (f'<g data-cell-id="kitchen"><rect {BOX}/></g>', "", "kitchen"),
        (f'<g data-cell-id="Zk3-aQ9xW1bT7uLm20Pd-14"><rect {BOX}/></g>', "", ""),
        (f'<g id="g12"><rect {BOX}/></g>', "", ""),
        ('<line x2="1" id="Line 7"/>', "", ""),
    ],
)
def test_names_of_a_shape_and_of_its_wrapper(markup, name, chosen_id):
    shape = read_svg(markup).shapes[0]
    assert (shape.name, shape.chosen_id) == (name, chosen_id)


@pytest.mark.parametrize(
    "made_up",
    ["rect1234", "path12-3", "XMLID_5_", "Layer_1", "Rectangle 12", "Vector_2", "Rectangle-Copy-4"],
)
def test_generated_ids_are_not_names(made_up):
    shape = read_svg(f'<rect {BOX} id="{made_up}"/>').shapes[0]
    assert (shape.chosen_id, shape.origin.handle) == ("", made_up)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("Room_x20_1", "Room 1"),
        ("lobby_1_", "lobby"),
        ("Room_x20_1_2_", "Room 1"),
        ("_x31_01", "101"),
        ("_307", "307"),
        ("_329.21_1_", "329.21"),
        ("_store", "_store"),
        ("K&#195;&#188;che", "Küche"),
        *[(same, same) for same in ("Küche", "G12", "a1", "Line 1", "Pathology", "Group room")],
    ],
)
def test_chosen_ids_are_unescaped(written, meant):
    assert read_svg(f'<rect {BOX} id="{written}"/>').shapes[0].chosen_id == meant


def test_groups_and_layers():
    drawing = read_svg(
        '<g inkscape:groupmode="layer" inkscape:label="Walls" id="layer1">'
        f'<g id="West_x20_wing"><rect {BOX}/><rect {BOX}/></g></g>'
        f'<g id="Floor"><g id="Rooms"><g id="g7"><g id="Lab"><rect {BOX}/><text>x</text></g>'
        f'<rect {BOX}/></g></g><g id="Paths"><line x2="1"/><line x2="2"/></g></g>'
    )
    wall, _, lab, _, path, _ = drawing.shapes
    assert (wall.origin.layer, wall.groups) == ("Walls", ("Walls", "West wing"))
    assert (lab.origin.layer, lab.groups) == ("Rooms", ("Floor", "Rooms", "Lab"))
    assert (drawing.texts[0].origin.layer, drawing.texts[0].groups) == ("Rooms", lab.groups)
    assert path.origin.layer == "Paths"


def test_text_is_transformed():
    (text,) = read_svg(
        '<style>.t{font:bold 10px Arial}</style><g transform="translate(100 50) scale(2)">'
        '<text class="t" transform="rotate(-90)">HHHH</text></g>'
    ).texts
    assert text.centre == pytest.approx((100 - 7.2, -50 + WIDTH), abs=1.5)
    assert (text.height, text.rotation) == pytest.approx((14.4, 90))


@pytest.mark.parametrize(
    ("markup", "content", "centre"),
    [
        ('<text x="50" y="20" text-anchor="end">HHHH</text>', "HHHH", (50 - WIDTH / 2, -16.4)),
        (
            '<text x="50" y="20" text-anchor="middle" dominant-baseline="central">A</text>',
            "A",
            (50, -20),
        ),
        (
            '<text x="50" y="20">\n H<tspan fill="red">HH</tspan>H\n</text>',
            "HHHH",
            (50 + WIDTH / 2, -16.4),
        ),
        ('<text y="20" x="0 20 40">HHH</text>', "HHH", (23.6, -16.4)),
        (
            '<text text-anchor="middle" x="50" y="20">Exam 1'
            '<tspan x="50" dy="1.2em">12 m</tspan></text>',
            "Exam 1\n12 m",
            (50, -22.4),
        ),
        (
            '<text text-anchor="middle"><tspan x="50" y="20">A</tspan> '
            '<tspan x="50" y="32">B</tspan></text>',
            "A\nB",
            (50, -22.4),
        ),
        (
            '<flowRoot><flowRegion><rect x="50" y="20" width="90" height="90"/>'
            "</flowRegion><flowPara>HHHH</flowPara></flowRoot>",
            "HHHH",
            (50 + WIDTH / 2, -26),
        ),
        (
            '<defs><path id="p" d="M0 20H100"/></defs><text text-anchor="middle">'
            '<textPath href="#p" startOffset="50%">A</textPath></text>',
            "A",
            (50, -16.4),
        ),
    ],
)
def test_the_lines_and_the_centre_of_text(markup, content, centre):
    (text,) = read_svg(f'<g font-size="10">{markup}</g>').texts
    assert text.text == content
    assert text.centre == pytest.approx(centre, abs=1)


def test_spans_far_apart_are_separate_labels():
    spans = '<tspan x="0" y="9">A</tspan><tspan x="150" y="9">B</tspan><tspan y="90">C</tspan>'
    assert [text.text for text in read_svg(f"<text>{spans}</text>").texts] == ["A", "B", "C"]


def test_a_draw_io_label_is_read_once_from_its_html():
    drawing = read_svg(
        '<switch><foreignObject width="100%" height="100%">'
        '<div xmlns="http://www.w3.org/1999/xhtml" style="display: flex; align-items: unsafe '
        "center; justify-content: unsafe center; width: 118px; height: 1px; padding-top: 80px; "
        'margin-left: 41px;"><div style="font-size: 0"><div style="font-size: 20px">'
        "Waiting&#160;<b>room</b><br/>East</div></div></div></foreignObject>"
        '<text x="100" y="84">Waiting ro...</text></switch>'
        '<switch><g requiredFeatures="x"/><a><text>Text is not SVG</text></a></switch>'
    )
    (text,) = drawing.texts
    assert (text.text, text.height) == ("Waiting room\nEast", pytest.approx(14.4))
    assert text.centre == pytest.approx((100, -80), abs=0.5)
