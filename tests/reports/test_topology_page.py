import base64
import io
import itertools
import math
import random
import re
from dataclasses import replace
from xml.etree import ElementTree

import matplotlib
import pytest
from floorflow.render.reports import picture
from PIL import Image
from report_inputs import of_class, parsed, room, style_of, text_of, two_rooms

from floorflow.render import topology_page
from netcore.layout.drawing import Drawing, Origin, Shape
from netcore.layout.findings import Finding
from netcore.layout.layout import Layout


def at(x, y, severity="warning", code="loose-end", message="A loose end.", fix=""):
    return Finding(severity, code, message, fix, x, y)


def report(layout, findings=None):
    findings = layout.findings if findings is None else findings
    return parsed(topology_page({"main": layout}, findings, "Plan"))


def spot_of(mark):
    style = style_of(mark)
    return [float(style[side].rstrip("%")) / 100 for side in ("left", "top")]


def image_of(page):
    return base64.b64decode(page.find(".//img").get("src").partition(",")[2])


def rows_of(page):
    return [row for row in page.iter("tr") if row.get("id")]


def island_in_svg(page, colour):
    """The corners of the shape of this colour, as shares of the image's sides."""
    svg = ElementTree.fromstring(image_of(page))
    width, height = map(float, svg.get("viewBox").split()[2:])
    (shape,) = (element for element in svg.iter() if f"fill: {colour}" in element.get("style", ""))
    shift = float(shape.get("x", 0)), float(shape.get("y", 0))
    if link := shape.get("{http://www.w3.org/1999/xlink}href"):
        shape = svg.find(f".//*[@id='{link[1:]}']")
    numbers = [float(number) for number in re.findall(r"-?[\d.]+", shape.get("d"))]
    xs, ys = [x + shift[0] for x in numbers[::2]], [y + shift[1] for y in numbers[1::2]]
    return [min(xs) / width, min(ys) / height, max(xs) / width, max(ys) / height]


def island_in_png(page, colour):
    image = Image.open(io.BytesIO(image_of(page))).convert("RGB")
    wanted = bytes.fromhex(colour[1:])
    near = image.point([255 * (abs(value - part) < 12) for part in wanted for value in range(256)])
    box = near.convert("L").point(lambda value: 255 * (value == 255)).getbbox()
    return [side / size for side, size in zip(box, image.size * 2, strict=True)]


def with_marked_island(x, y, width, depth):
    """A page that marks the top left and bottom right corners of a lone room, and its colour."""
    lone = room("Lone", x, y, width, depth, named=False)
    layout = replace(two_rooms(), nodes=(*two_rooms().nodes, lone))
    page = report(layout, [at(x, y + depth), at(x + width, y), at(-15, -4)])
    first, second, _ = map(spot_of, of_class(page, "mark"))
    swatch = of_class(of_class(page, "island")[1], "swatch")[0]
    return page, [*first, *second], style_of(swatch)["background"]


@pytest.mark.parametrize("place", [(12, 5, 6, 2), (-3, 10, 2, 90), (20, -2, 400, 3)])
def test_marks_lie_where_the_picture_has_their_coordinates(place):
    with matplotlib.rc_context({"savefig.bbox": "tight"}):
        page, corners, colour = with_marked_island(*place)
    assert corners == pytest.approx(island_in_svg(page, colour), abs=1e-4)
    assert all(0 < share < 1 for mark in of_class(page, "mark") for share in spot_of(mark))


def test_a_heavy_plan_is_sent_as_pixels_with_its_marks_in_place(monkeypatch):
    monkeypatch.setattr(picture, "MOST_VECTOR_BYTES", 100)
    page, corners, colour = with_marked_island(12, 5, 6, 2)
    assert corners == pytest.approx(island_in_png(page, colour), abs=3e-3)


@pytest.mark.parametrize(
    ("severities", "verdict"),
    [
        ([], "No errors or warnings. 0 errors 0 warnings 0 notes"),
        (["info"], "No errors or warnings. 0 errors 0 warnings 1 note"),
        (["warning"] * 2, "No errors. Check that each warning is what you meant. 0 errors 2 warn"),
        (["warning", "error"], "Errors found. Fix these first. 1 error 1 warning 0 notes"),
    ],
)
def test_verdict_without_a_plan(severities, verdict):
    page = parsed(topology_page({}, [at(1, 1, severity) for severity in severities], "Model"))
    assert text_of(of_class(page, "verdict")[0]).startswith(verdict)
    assert len(rows_of(page)) == len(severities)
    assert not page.findall(".//tr//a")


def test_facts_give_source_counts_and_scale():
    known = two_rooms(file="ward.dxf", metres_per_unit=0.0254, scale_evidence="The header.")
    assert [text_of(value) for value in report(known).iter("dd")] == [
        *("ward.dxf", "Drawn in the file", "2", "1", "1"),
        "0.0254 m per unit The header.",
    ]
    guessed = text_of(of_class(report(two_rooms(scale_known=False, mode="derived")), "facts")[0])
    assert "Unknown" in guessed
    assert "Derived" in guessed


def test_findings_are_numbered_worst_first_and_linked_both_ways():
    findings = [
        at(1, 1, "info", "repair", "Closed a gap."),
        Finding("warning", "island", "Cut off.", "Join it.", 0, -0.001, Origin("PATHS", "2F")),
        Finding("error", "unknown-node", "No such node."),
    ]
    page = report(two_rooms(), findings)
    assert [[text_of(cell) for cell in row] for row in rows_of(page)] == [
        ["1", "No such node.", "", "", ""],
        ["2", "Cut off.Join it.", "0.00, 0.00", "PATHS", "2F"],
        ["3", "Closed a gap.", "1.00, 1.00", "", ""],
    ]
    by_link = {f"#{element.get('id')}": element for element in page.iter()}
    assert [text_of(mark) for mark in of_class(page, "mark")] == ["2", "3"]
    for mark in of_class(page, "mark"):
        link_back = by_link[mark.get("href")].find(".//a")
        assert by_link[link_back.get("href")] is mark


def test_a_fix_that_a_whole_group_shares_is_said_once():
    same = [at(x, 1, code="same", fix="Join it.") for x in (1, 2)]
    own = [at(x, 2, code="own", fix=f"Move {x}.") for x in (1, 2)]
    page = report(two_rooms(), [same[0], *own, same[1]])
    assert [text_of(fix) for fix in of_class(page, "fix")] == ["Move 1.", "Move 2.", "Join it."]


def test_each_finding_is_marked_on_its_own_plan():
    twice, upstairs, models = at(1, 1, message="Both"), at(2, 2, message="Up"), at(3, 1)
    layouts = {"ground": two_rooms(findings=[twice]), "up": two_rooms(findings=[twice, upstairs])}
    page = parsed(topology_page(layouts, [twice, twice, upstairs, models], "Two floors"))
    numbers = [list(map(text_of, of_class(plan, "mark"))) for plan in of_class(page, "plan")]
    assert numbers == [["1", "4"], ["2", "3"]]


def test_three_hundred_findings_are_all_marked_and_no_numbers_overlap():
    spread = random.Random(1).uniform
    scattered = [at(spread(0, 9), spread(0, 3)) for _ in range(200)]
    page = report(two_rooms(), [*scattered, *[at(4.5, 1.5)] * 100])
    aspect = float(style_of(of_class(page, "sheet")[0])["aspect-ratio"])
    marks = of_class(page, "mark")
    assert [text_of(mark) for mark in marks] == [str(number) for number in range(1, 301)]
    assert all(mark in marks[200:] for mark in of_class(page, "crowded"))

    badges = []
    for mark in set(marks) - set(of_class(page, "crowded")):
        (x, y), style = spot_of(mark), style_of(mark)
        reach, turn = float(style["--reach"][:-2]), float(style["--turn"][:-3])
        badges.append((100 * x + reach * math.cos(turn), 100 * y / aspect + reach * math.sin(turn)))
    width, height = 3 * 0.556 + 0.7, 1.6  # three Arial digits and their padding, in ems
    for (x0, y0), (x1, y1) in itertools.combinations(badges, 2):
        assert abs(x1 - x0) > width or abs(y1 - y0) > height


def test_names_are_listed_by_island_with_made_up_ones_last():
    layout = two_rooms("Exam 10", "Exam 2")
    lone = (room("Store", 0, 5), room("Annex", 5, 5, named=False))
    bridge = replace(layout.segments[0], start="Annex", end="Exam 2")
    page = report(Layout((*lone, *layout.nodes), (*layout.segments, bridge)))
    names = [list(map(text_of, names)) for names in of_class(page, "names")]
    assert names == [["Exam 2", "Exam 10", "Annex"], ["Store"]]
    assert list(map(text_of, of_class(page, "made-up"))) == ["Annex"]
    assert b"<!-- Annex -->" in image_of(page)  # matplotlib notes each text beside its outline


def test_the_scale_bar_is_as_long_as_it_says_and_needs_a_known_scale():
    page = report(two_rooms(), [at(0, 0), at(1, 0)])
    origin, one_metre = map(spot_of, of_class(page, "mark"))
    bar, caption = of_class(page, "scale")[0]
    metres = float(text_of(caption).removesuffix(" m"))
    share = float(style_of(bar)["--share"].rstrip("%")) / 100
    assert share == pytest.approx(metres * (one_metre[0] - origin[0]), rel=1e-4)
    assert not of_class(report(two_rooms(scale_known=False)), "scale")


def test_a_line_with_a_loose_end_is_drawn_though_it_is_no_segment():
    stray = Drawing((Shape(((2, 2), (2, 6)), role="network"),))
    layout = replace(two_rooms(), backdrop=stray)
    assert b"stroke-dasharray" in image_of(report(layout, [at(2, 6)]))
    assert b"stroke-dasharray" not in image_of(report(layout, [at(3, 6)]))


def test_a_layout_with_no_nodes_still_gets_its_page():
    page = report(Layout((), ()), [at(3, 4, "error", "no-network")])
    assert len(of_class(page, "mark")) == 1


@pytest.mark.parametrize(
    "text", ["<script>x()</script>", "$x$ $\\no$", '"><b id="x', "{{ 1 }} --> &lt;"]
)
def test_users_text_stays_text(text):
    finding = Finding("error", text, text, text, 1, 1, Origin(text, text))

    def page_with(name, finding):
        layout = two_rooms(name, "~", file=name, scale_evidence=name)
        return parsed(topology_page({name: layout, "other": two_rooms()}, [finding], name))

    page, plain = page_with(text, finding), page_with("a", at(1, 1, fix="a"))
    assert [element.tag for element in page.iter()] == [element.tag for element in plain.iter()]
    assert text_of(page.find(".//h1")) == text
    assert text_of(of_class(page, "names")[0][0]) == text
    assert of_class(page, "mark")[0].get("title") == f"1. {text}"
    assert not ElementTree.fromstring(image_of(page)).findall(".//{*}script")


def test_the_page_is_self_contained_and_repeatable():
    first, second = (topology_page({"main": two_rooms()}, [at(1, 1)], "Plan") for _ in range(2))
    assert first == second
    links = re.findall(r'(?:src|href)="([^"]*)"', first)
    assert {link[0] if link[0] == "#" else link[:5] for link in links} == {"#", "data:"}
    assert not re.search(r"url\(|@import", first)
