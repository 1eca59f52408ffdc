import pytest
from network_sketch import Sketch, faults, found, links, svg_document, two_rooms

from floorflow.importers import read_layout

INCH, MM, METRE = 1, 4, 6  # DXF's codes


def network(sketch, unit=1):
    """Rooms 4 m across, where a metre is `unit` units."""
    for name, x in (("A", 0), ("B", 20 * unit)):
        sketch.box("", x, 0, 4 * unit, 4 * unit).text(name, x, 0, 0.3 * unit)
    return sketch.line((0, 0), (20 * unit, 0))


def building(sketch, unit):
    return two_rooms(sketch, unit).door(0.5 * unit, 1.5 * unit, 0.9 * unit)


@pytest.mark.parametrize(
    ("units", "metres"), [("mm", 0.001), ("CM", 0.01), ("m", 1), ("in", 0.0254), ("feet", 0.3048)]
)
def test_units_by_name(sketch, units, metres):
    layout = network(sketch, 1 / metres).read(units=units)
    assert layout.source.metres_per_unit == metres
    assert layout.nodes[1].centre == pytest.approx((20, 0))
    assert found(layout, "scale")[0].message == layout.source.scale_evidence


def test_the_setting_goes_before_a_scale_line(sketch):
    network(sketch).line((0, -8), (5, -8), layer="scale 10 m")
    layout = sketch.read(scale=0.5)
    assert (layout.source.metres_per_unit, faults(layout)) == (0.5, [])


@pytest.mark.parametrize(
    ("words", "metres"),
    [("scale 10 m", 2), ("Scale: 2,5m", 0.5), ("Maßstab 500 cm", 1), ("масштаб 10 м", 2)],
)
def test_a_labelled_line_goes_before_the_files_units(sketch, words, metres):
    sketch.dxf_units = METRE
    network(sketch).line((0, -8), (5, -8)).text(words, 2.5, -7.6)
    layout = sketch.line((0, -8.1), (0, -7.9), layer="ticks").read(scale=None)
    assert layout.source.metres_per_unit == metres
    assert words in layout.source.scale_evidence
    assert (links(layout), faults(layout)) == (["A-B"], [])


@pytest.mark.parametrize("naming", ['id="scale_20_ft"', 'inkscape:label="scale 20 ft"'])
def test_a_named_line(tmp_path, naming):
    boxes = '<rect id="A" width="9" height="9"/><rect id="B" x="20" width="9" height="9"/>'
    path = tmp_path / "plan.svg"
    path.write_text(svg_document(f'{boxes}<path d="M2 2H22"/><path {naming} d="M0 20l6 8"/>'))
    assert read_layout(path).source.metres_per_unit == pytest.approx(0.6096)


def test_a_paper_scale_or_a_dimension_is_no_scale_line(sketch):
    network(sketch).line((0, -8), (5, -8), layer="title").text(
        "Scale 1:100", 2, -7.6, layer="title"
    )
    assert not sketch.text("10 m", 3, -8.4, layer="title").read(scale=None).source.scale_known


def test_scale_lines_that_disagree_are_doubted(sketch):
    network(sketch).line((0, -8), (10, -8), layer="scale 10 m")
    layout = sketch.line((0, -9), (4, -9), layer="scale 5 m").read(scale=None)
    assert (layout.source.metres_per_unit, faults(layout)) == (1, ["doubtful-scale"])


@pytest.mark.parametrize(("code", "metres"), [(MM, 0.001), (INCH, 0.0254), (METRE, 1)])
def test_the_files_units(tmp_path, code, metres):
    sketch = network(Sketch(tmp_path, "dxf"), 1 / metres)
    sketch.dxf_units = code
    layout = sketch.read(scale=None)
    assert (layout.source.metres_per_unit, faults(layout)) == (pytest.approx(metres), [])


@pytest.mark.parametrize(("code", "metres"), [(MM, 1), (MM, 0.0254), (METRE, 0.001), (INCH, 0.01)])
def test_doors_overrule_the_files_units(tmp_path, code, metres):
    sketch = building(Sketch(tmp_path, "dxf"), 1 / metres)
    sketch.dxf_units = code
    source = sketch.read(scale=None).source
    assert (source.metres_per_unit, source.scale_known) == (metres, True)
    assert "The file says" in source.scale_evidence


@pytest.mark.parametrize(("code", "metres"), [(MM, 1), (METRE, 0.001)])
def test_room_sizes_overrule_the_files_units_with_a_warning(tmp_path, code, metres):
    sketch = network(Sketch(tmp_path, "dxf"), 1 / metres)
    sketch.dxf_units = code
    layout = sketch.read(scale=None)
    assert (layout.source.metres_per_unit, faults(layout)) == (metres, ["doubtful-scale"])


def test_curved_routes_are_not_taken_for_doors(tmp_path):
    sketch = Sketch(tmp_path, "dxf", layer="0")
    sketch.dxf_units = METRE
    for index, (x, y) in enumerate([(10, 0), (0, 10), (-10, 0), (0, -10)]):
        sketch.box(f"R{index}", x, y).arc(0, 0, 10, 90 * index, 90 * index + 90)
    assert sketch.read(scale=None).source.metres_per_unit == 1


@pytest.mark.parametrize("metres", [0.001, 0.01, 0.3048])
def test_doors_snap_to_a_standard_unit(sketch, metres):
    source = building(sketch, 1 / metres).read(scale=None).source
    assert (source.metres_per_unit, source.scale_known) == (metres, True)
    assert "0.9 m wide" in source.scale_evidence


def test_doors_give_an_estimate_where_no_unit_fits(sketch):
    layout = building(sketch, 1 / 0.05).read(scale=None)
    assert layout.source.metres_per_unit == pytest.approx(0.05, rel=0.05)
    assert found(layout, "doubtful-scale")


def test_a_setting_that_the_doors_contradict_is_kept_but_doubted(sketch):
    layout = network(building(sketch, 1)).read(scale=3)
    assert layout.source.metres_per_unit == 3
    assert "2.7 m wide" in found(layout, "doubtful-scale")[0].message


def test_with_no_evidence_there_is_a_layout_and_an_error(sketch):
    layout = network(sketch, 30).read(scale=None)
    assert (layout.source.scale_known, links(layout)) == (False, ["A-B"])
    (error,) = found(layout, "unknown-scale")
    assert error.severity == "error"
    for way in ("--scale", "--units", f"plan: {{file: {sketch.path.name}, scale: ...}}"):
        assert way in error.fix
