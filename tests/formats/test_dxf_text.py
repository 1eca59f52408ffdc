import pytest
from ezdxf.enums import TextEntityAlignment as Align
from ezdxf.math import Vec2
from ezdxf.render.mleader import ConnectionSide
from format_files import new_dxf, read_dxf

WIDTH = 4 * 0.722 / 0.716  # of HHHH in Arial, whose capitals are 0.716 em tall


@pytest.mark.parametrize(
    ("raw", "plain"),
    [
        (r"{\fArial|b1;\C1;Exam 1}\P12.5 m{\H0.7x;\S2^ ;}", "Exam 1\n12.5 m²"),
        (r"\pxqc;Waiting\~room\P\P", "Waiting room"),
        ("Store^JA", "Store\nA"),
        (r"\A1;3\S1/2;", "3 1/2"),
        (r"\U+0421\U+043A\U+043B\U+0430\U+0434", "Склад"),
        (r"a\\b \{c\} 90%%d", "a\\b {c} 90°"),
    ],
)
def test_mtext_loses_its_codes_and_keeps_its_lines(raw, plain):
    document, space = new_dxf()
    space.add_mtext(raw)
    assert read_dxf(document).texts[0].text == plain


@pytest.mark.parametrize("codepage", ["cp1252", "cp1251"])
def test_old_versions_keep_cyrillic_text_layers_and_blocks(codepage):
    document, space = new_dxf("R2000")
    document.encoding = codepage
    document.layers.add("Стены", color=1)
    block = document.blocks.new("Дверь")
    block.add_line((0, 0), (1, 0))
    block.add_text("%%uСклад 倉庫")
    space.add_blockref("Дверь", (0, 0), {"layer": "Стены"})
    drawing = read_dxf(document)
    assert (drawing.texts[0].text, drawing.texts[0].origin.layer) == ("Склад 倉庫", "Стены")
    assert (drawing.shapes[0].block, drawing.shapes[0].stroke) == ("Дверь", "#ff0000")


@pytest.mark.parametrize(
    ("align", "centre"),
    [
        (Align.LEFT, (10 + WIDTH / 2, 20.5)),
        (Align.TOP_RIGHT, (10 - WIDTH / 2, 19.5)),
        (Align.MIDDLE_CENTER, (10, 20)),
        (Align.MIDDLE, (10, 20)),
        (Align.FIT, (13, 20.5)),
    ],
)
def test_the_centre_of_text_whatever_its_alignment(align, centre):
    document, space = new_dxf()
    space.add_text("HHHH", height=1).set_placement((10, 20), (16, 20), align)
    assert read_dxf(document).texts[0].centre == pytest.approx(centre, abs=0.15)


@pytest.mark.parametrize(
    ("raw", "settings", "centre"),
    [
        ("HHHH", {"width": 50}, (WIDTH / 2, -0.5)),
        (r"\pxqc;HHHH", {"width": 50}, (25, -0.5)),
        (r"HHHH\PH", {"attachment_point": 9}, (-WIDTH / 2, (1 + 5 / 3) / 2)),
        ("HHHH HHHH", {"width": 5}, (WIDTH / 2, -(1 + 5 / 3) / 2)),
        ("HHHH", {"rotation": 90}, (0.5, WIDTH / 2)),
        (r"\H2x;HHHH", {}, (WIDTH, -1)),
    ],
)
def test_the_centre_of_mtext(raw, settings, centre):
    document, space = new_dxf()
    space.add_mtext(raw, {"char_height": 1, **settings})
    assert read_dxf(document).texts[0].centre == pytest.approx(centre, abs=0.25)


def test_mirrored_text_is_in_its_place_and_readable():
    document, space = new_dxf()
    flipped = {"extrusion": (0, 0, -1)}
    space.add_text("A", height=1, dxfattribs=flipped).set_placement((5, 1), align=Align.MIDDLE)
    document.blocks.new("tag").add_text("B", height=1).set_placement((5, 1), align=Align.MIDDLE)
    space.add_blockref("tag", (0, 0), {"xscale": -2, "yscale": 2})
    space.add_blockref("tag", (0, 0), {"rotation": 90})
    found = [(text.centre, text.height, text.rotation) for text in read_dxf(document).texts]
    assert found == [((-5, 1), 1, 0), ((-10, 2), 2, 0), ((-1, 5), 1, 90)]


def test_an_attribute_names_the_shapes_of_its_insert():
    document, space = new_dxf()
    block = document.blocks.new("room")
    block.add_circle((0, 0), 2)
    block.add_attdef("ROOM_NAME", text="default")
    insert = space.add_blockref("room", (0, 0))
    insert.add_attrib("AREA", "12.5")
    insert.add_attrib("NUMBER", "101")
    insert.add_attrib("ROOM_NAME", "Exam 1").is_invisible = True
    space.add_blockref("room", (9, 0)).add_attrib("TAG", "102")
    space.add_blockref("room", (18, 0)).add_attrib("AREA", "9")
    drawing = read_dxf(document)
    assert [shape.name for shape in drawing.shapes] == ["Exam 1", "102", ""]
    assert [text.text for text in drawing.texts] == ["12.5", "101", "102", "9"]


def test_a_multileader_is_annotation_with_its_text():
    document, space = new_dxf()
    builder = space.add_multileader_mtext("Standard")
    builder.set_content("New wall")
    builder.add_leader_line(ConnectionSide.left, [Vec2(-20, -10)])
    builder.build(insert=Vec2(5, 0))
    drawing = read_dxf(document)
    assert [(text.text, text.role) for text in drawing.texts] == [("New wall", "annotation")]
    assert [(s.points[0], s.role) for s in drawing.shapes] == [((-20, -10), "annotation")]
