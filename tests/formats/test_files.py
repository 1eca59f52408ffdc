import gzip
import random

import pytest
from floorflow.importers.formats import read_drawing
from format_files import (
    bare_dxf,
    dxf_source,
    left_out,
    new_dxf,
    read_bytes,
    read_dxf,
    read_svg,
    svg_source,
)

from netcore.errors import InputError

LINE = "0 LINE 8 Walls 10 1 20 2 11 3 21 4"
SVG = svg_source('<line x1="1" y1="-2" x2="3" y2="-4"/>')


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("PLAN.DXF", bare_dxf(LINE)),
        ("windows.dxf", b"\xef\xbb\xbf" + bare_dxf(LINE).replace(b"\n", b"\r\n")),
        ("padded.dxf", bare_dxf(LINE).replace(b"\n", b"  \n")),
        ("comment.dxf", b"999\nmade by a script\n" + bare_dxf(LINE).rstrip()),
        ("order.dxf", bare_dxf("0 LINE 8 0 10 1 11 3 20 2 21 4")),
        ("bare.dxf", bare_dxf("0 LWPOLYLINE 8 Walls 90 2 70 0 10 1 20 2 10 3 20 4")),
        ("my plan.SVG", b"\n<?xml version='1.0'?>" + SVG),
        ("plan.svgz", gzip.compress(SVG)),
        ("wide.svg", SVG.decode().encode("utf-16")),
        ("bare.svg", b'<svg><line x1="1" y1="-2" x2="3" y2="-4"/></svg>'),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_files_as_people_save_them(name, content):
    assert [shape.points for shape in read_bytes(content, name).shapes] == [((1, 2), (3, 4))]


@pytest.mark.parametrize("version", ["R12", "R2018"])
def test_binary_dxf(version):
    document, space = new_dxf(version)
    space.add_line((1, 2), (3, 4))
    assert read_dxf(document, "bin").shapes[0].points == ((1, 2), (3, 4))


@pytest.mark.parametrize(("code", "metres"), [(0, None), (1, 0.0254), (4, 0.001), (6, 1)])
def test_the_declared_unit_is_reported_and_not_applied(code, metres):
    header = f"0 SECTION 2 HEADER 9 $INSUNITS 70 {code} 0 ENDSEC"
    drawing = read_bytes(bare_dxf(LINE, header=header), "plan.dxf")
    assert drawing.declared_metres_per_unit == metres
    assert drawing.shapes[0].points[1] == (3, 4)


def test_without_a_header_the_unit_is_unknown():
    assert read_bytes(bare_dxf(LINE), "plan.dxf").declared_metres_per_unit is None


def test_proxy_objects_and_damaged_entities_are_counted():
    wall = "0 AEC_WALL 100 AcDbEntity 8 Walls 100 AecDbWall"
    proxy = "0 ACAD_PROXY_ENTITY 100 AcDbEntity 8 Doors 100 AcDbProxyEntity"
    header = "0 SECTION 2 HEADER 9 $ACADVER 1 AC1027 0 ENDSEC"
    content = bare_dxf(wall, wall, proxy, LINE, "0 LINE 8 Bad 10 nan 20 0 11 1 21 1", header=header)
    drawing = read_bytes(content, "plan.dxf")
    assert len(drawing.shapes) == 1
    assert left_out(drawing) == {
        ("AEC_WALL", "Walls"): 2,
        ("ACAD_PROXY_ENTITY", "Doors"): 1,
        ("LINE", "Bad"): 1,
    }
    assert all("explode" in entry.advice for entry in drawing.skipped[:2])


@pytest.mark.parametrize(
    ("name", "content", "says"),
    [
        ("empty.dxf", b"", "empty"),
        ("empty.svg", b" \n", "empty"),
        ("plan.dwg", b"AC1032\0\0", "Save it as DXF"),
        ("renamed.dxf", b"AC1018\0\0", "DWG"),
        ("plan.pdf", b"%PDF-1.7", "save it as SVG"),
        ("scan.svg", b"\x89PNG\r\n", "picture"),
        ("photo.jpg", b"\xff\xd8\xff\xe0", "DXF or SVG"),
        ("notes.txt", b"hello", "neither DXF nor SVG"),
        ("notes.dxf", b"hello", "not a DXF"),
        ("cad.svg", bare_dxf(LINE), "Rename it cad.dxf"),
        ("web.dxf", SVG, "Rename it web.svg"),
        ("page.svg", b"<html><body/></html>", "<html>"),
        ("cut.dxf", bare_dxf(LINE)[:-20], "cut short"),
        ("comma.dxf", bare_dxf("0 LINE 10 1,5 20 2 11 3 21 4"), "damaged"),
        ("cut.svg", SVG[:-12], "cut short"),
        ("cut.svgz", gzip.compress(SVG)[:-20], "cut short"),
        ("ampersand.svg", svg_source("\n<text>R & D</text>"), "line 2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_its_fix(name, content, says):
    with pytest.raises(InputError, match=f"{name}.*{says}"):
        read_bytes(content, name)


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(InputError, match=r"gone\.dxf.*no such file"):
        read_drawing(tmp_path / "gone.dxf")
    with pytest.raises(InputError, match="is a folder"):
        read_drawing(tmp_path)


@pytest.mark.parametrize("fmt", ["asc", "bin"])
def test_a_dxf_cut_anywhere_is_refused(fmt):
    document, space = new_dxf()
    space.add_text("EOF")
    content = dxf_source(document, fmt)
    for end in range(200, len(content) - 8, 499):
        with pytest.raises(InputError, match="cut short"):
            read_bytes(content[:end], "plan.dxf")


def test_a_file_past_the_size_limit_is_refused(monkeypatch):
    monkeypatch.setattr("floorflow.importers.formats.MAX_BYTES", 2**20)
    with pytest.raises(InputError, match="larger than 1 MB"):
        read_bytes(gzip.compress(svg_source(" " * 2**20)), "plan.svgz")


def test_a_huge_array_is_refused_before_it_is_expanded():
    document, space = new_dxf()
    document.blocks.new("bay").add_line((0, 0), (1, 0))
    space.add_blockref("bay", (0, 0)).grid((30_000, 30_000), (1, 1))
    with pytest.raises(InputError, match="more than 1,000,000 entities"):
        read_dxf(document)


@pytest.mark.parametrize(
    ("levels", "copies", "says"), [(40, 2, "1,000,000 entities"), (120, 1, "100 deep")]
)
def test_nesting_past_the_limits_is_refused(levels, copies, says):
    document, space = new_dxf()
    document.blocks.new("b0").add_line((0, 0), (1, 0))
    body = '<line id="b0" x2="1"/>'
    for level in range(1, levels + 1):
        block = document.blocks.new(f"b{level}")
        for _ in range(copies):
            block.add_blockref(f"b{level - 1}", (0, 0))
        use = f'<use href="#b{level - 1}"/>'
        body += f'<g id="b{level}">{use * copies}</g>'
    space.add_blockref(f"b{levels}", (0, 0))
    with pytest.raises(InputError, match=says):
        read_dxf(document)
    with pytest.raises(InputError, match=says):
        read_svg(f'<defs>{body}</defs><use href="#b{levels}"/>')


def test_deep_groups_are_read_up_to_the_limit():
    assert len(read_svg("<g>" * 95 + '<line x2="1"/>' + "</g>" * 95).shapes) == 1
    with pytest.raises(InputError, match="100 deep"):
        read_svg("<g>" * 5000 + "</g>" * 5000)


def test_a_drawing_cannot_bring_in_another_file(tmp_path):
    other = tmp_path / "other.svg"
    other.write_bytes(svg_source('<rect id="room" width="1" height="1"/>'))
    drawing = read_svg(f'<use href="{other}#room"/><image href="{other}"/>')
    assert drawing.shapes == ()
    assert left_out(drawing) == {("use", ""): 1, ("image", ""): 1}
    entity = f'<!DOCTYPE svg [<!ENTITY other SYSTEM "{other.as_uri()}">]>'.encode()
    with pytest.raises(InputError, match="entity"):
        read_bytes(entity + svg_source("&other;"), "plan.svg")


def varied_dxf():
    document, space = new_dxf("R2000")
    block = document.blocks.new("door")
    block.add_arc((0, 0), 1, 0, 90)
    block.add_mtext(r"{\H2x;a}\Pb")
    space.add_blockref("door", (1, 1)).add_attrib("NAME", "D1")
    space.add_lwpolyline([(0, 0, 0.5), (1, 0, 0), (1, 1, 0)], "xyb")
    space.add_open_spline([(0, 0), (1, 1), (2, 0), (3, 1)])
    space.add_ellipse((0, 0), (2, 0), 0.5)
    space.add_hatch().paths.add_polyline_path([(0, 0), (1, 0), (1, 1)])
    return dxf_source(document)


VARIED_SVG = svg_source(
    '<style> g > .a { fill: rgb( 1 , 2 , 3 ) ; font-size: 2em } </style> <g transform=" rotate( 3 '
    '1 1 ) scale( 2 ) " opacity=" 0.5 "> <path id="p" class="a" d=" M 0 0 A 5 5 0 0 1 5 5 q 1 2 3 '
    '4 Z m 1 1 h 1 v 1 z "/> <use href="#p" x=" 1 "/> <rect width=" 4 " height=" 4 " rx=" 1 "/> '
    '<text x=" 1 2 " class="a"> a <tspan dy=" 2 "> b </tspan> </text> </g>'
)


@pytest.mark.parametrize("name", ["plan.dxf", "plan.svg"])
def test_damage_gives_a_drawing_or_a_message_and_never_a_traceback(name):
    content, gap = (varied_dxf(), b"\n") if name == "plan.dxf" else (VARIED_SVG, b" ")
    pieces, chance = content.split(gap), random.Random(1)
    first = pieces.index(b"BLOCKS") if name == "plan.dxf" else 5
    last = pieces.index(b"OBJECTS") if name == "plan.dxf" else len(pieces)
    outcomes = set()
    for _ in range(120):
        damaged = list(pieces)
        damaged[chance.randrange(first, last)] = chance.choice(
            [b"0", b"-1", b"1e999", b"nan", b"1e-320", b"x", b"", b"99999999"]
        )
        try:
            drawing = read_bytes(gap.join(damaged), name)
        except InputError:
            outcomes.add("refused")
        else:
            outcomes.add("read")
            assert all(abs(x) + abs(y) < 1e200 for s in drawing.shapes for x, y in s.points)
    assert outcomes == {"read", "refused"}
