"""Which line a scale label means, and what length it states. The true scale is 0.1 throughout."""

import pytest
from network_sketch import corners, faults, found, links


@pytest.fixture
def plan(sketch):
    """Two rooms in a drawing 440 units wide, with room for a scale along y = -80."""
    for name, x in (("A", 0), ("B", 400)):
        sketch.box("", x, 0, 40, 40).text(name, x, 0, 3)
    sketch.line((0, 0), (400, 0)).layer = "0"
    return sketch


def drawn(plan, *spans, y=-80):
    for start, end in spans:
        plan.line((start, y), (end, y))
    return plan


def read(plan, words="scale 8 m", x=15, y=-76):
    return plan.text(words, x, y, 4).read(scale=None)


def assert_scale(layout, metres=0.1):
    assert layout.source.metres_per_unit == pytest.approx(metres)
    assert (links(layout), faults(layout)) == (["A-B"], [])


def assert_unknown(layout, cause):
    assert not layout.source.scale_known
    assert cause in found(layout, "unknown-scale")[0].message


@pytest.mark.parametrize("widths", [(40, 40), (8, 8, 24, 40), (4,) * 20])
@pytest.mark.parametrize("is_named", [False, True])
def test_a_bar_of_cells_is_measured_whole(plan, widths, is_named):
    for index, width in enumerate(widths):
        cell = corners(sum(widths[:index]) + width / 2, -81, width, 2)
        plan.outline(*cell, layer="scale 8 m" if is_named else None)
    assert_scale(plan.read(scale=None) if is_named else read(plan))


def test_lines_end_to_end_are_measured_whole(plan):
    assert_scale(read(drawn(plan, (0, 20), (40, 20), (40, 60), (60, 80))))


def test_a_line_broken_by_its_label_is_measured_whole(plan):
    for x in (0, 80):
        plan.line((x, -84), (x, -40))
    assert_scale(read(drawn(plan, (0, 24), (56, 80)), x=40, y=-80))


def test_an_upright_line_with_ticks(plan):
    plan.line((0, -140), (0, -60))
    for y in (-140, -100, -60):
        plan.line((-4, y), (4, y))
    assert_scale(read(plan, x=20, y=-100))


@pytest.mark.parametrize(("x", "y"), [(96, -80), (40, -84)])
def test_a_frame_line_does_not_take_the_label(plan, x, y):
    drawn(plan, (0, 80))
    assert_scale(read(drawn(plan, (-20, 420), y=-87), x=x, y=y))


def test_a_label_between_two_lines_is_not_guessed(plan):
    drawn(drawn(plan, (0, 80)), (0, 130), y=-72)
    assert_unknown(read(plan), "several lines, 80 or 130 units long")


@pytest.mark.parametrize("spans", [[(0, 80), (80, 300)], [(0, 30), (60, 90)]])
def test_a_line_that_may_or_may_not_go_on_is_not_guessed(plan, spans):
    assert_unknown(read(drawn(plan, *spans)), "several lines")


@pytest.mark.parametrize(
    ("length", "metres"),
    [
        ("8,000 mm", 8),
        ("8.000 mm", 8),
        ("8.000 m", 8),
        ("8 000 mm", 8),
        ("8\u202f000 mm", 8),
        ("8,000.0 mm", 8),
        ("26'-3\"", 315 * 0.0254),
        ("26\u2032 3\u2033", 315 * 0.0254),
        ("26 ft 3 in", 315 * 0.0254),
        ("26'-3 1/2\"", 315.5 * 0.0254),
    ],
)
def test_ways_to_write_a_length(plan, length, metres):
    assert_scale(read(drawn(plan, (0, 80)), f"scale {length}", x=40), metres / 80)


def test_a_separator_that_nothing_settles(plan):
    # The plan would be 5.5 km or 5,500 km across, and neither is possible.
    layout = read(drawn(plan, (0, 80)), "scale 1,000 km", x=40)
    assert_unknown(layout, "1,000 m or 1,000,000 m")


@pytest.mark.parametrize(
    ("words", "cause"),
    [("scale 8 cubits", "'scale 8 cubits' cannot be read"), ("Scale 1:100", "scale on paper")],
)
def test_a_label_that_cannot_be_used_is_named(plan, words, cause):
    assert_unknown(read(drawn(plan, (0, 80)), words), cause)


def test_a_label_with_no_line_is_named(plan):
    assert_unknown(read(plan), "no straight line beside it")


@pytest.mark.parametrize("sketch", ["dxf"], indirect=True)
@pytest.mark.parametrize(
    ("words", "expected"),
    [("scale 8 m", []), ("scale 8 cubits", ["doubtful-scale"]), ("Scale 1:100", [])],
)
def test_the_files_units_stand_in_for_an_unclear_label(plan, words, expected):
    plan.dxf_units = 14  # decimetres
    layout = read(drawn(drawn(plan, (0, 80)), (0, 130), y=-72), words)
    assert (layout.source.metres_per_unit, faults(layout)) == (pytest.approx(0.1), expected)
