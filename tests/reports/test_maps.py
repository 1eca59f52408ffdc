import pytest
from floorflow.render.reports import maps
from floorflow.render.reports.heat import RAMP, passing
from pytest import approx
from report_inputs import details_of, of_class, parsed, results_of, text_of, two_rooms

from floorflow.render import results_page
from netcore.results.survey import Traffic, Way

THERE, BACK = ((2, 1.5), (7, 1.5)), ((7, 1.5), (2, 1.5))


def page_with(ways, segments=None, occupancy=None):
    details = details_of(traffic={"main": Traffic(ways, segments or {}, occupancy or {})})
    results = results_of({}, {"system.inside": [0]}, details=details)
    return parsed(results_page(results, {"main": two_rooms()}))


@pytest.mark.parametrize("side", [20, 2000])
def test_heat_is_the_number_of_trips_past_a_spot(side):
    def way(*points):
        return Way("porter", tuple((x * side, y * side) for x, y in points))

    ways = {
        way((0.1, 0.8), (0.9, 0.8)): 30,
        way((0.9, 0.8), (0.5, 0.8)): 10,  # back along half of it
        way((0.1, 0.1), (0.5, 0.5)): 7,
    }
    grid = passing(ways, (0, 0, side, side))

    def at(x, y):
        return grid[round((1 - y) * len(grid)), round(x * len(grid))]

    spots = [at(0.3, 0.8), at(0.7, 0.8), at(0.3, 0.3), at(0.7, 0.2)]
    assert spots == approx([30, 40, 7, 0], rel=0.08)


def test_three_maps_share_one_plan():
    ways = {Way("nurse", THERE): 300, Way("nurse", BACK): 300, Way("patient", THERE): 4}
    page = page_with(ways, {0: 604}, {"Hall": 0.5, "Ward": 2})
    traffic, occupancy, spaghetti = of_class(page, "map")
    assert len(page.findall(".//defs/image")) == 1
    assert [text_of(part) for part in of_class(traffic, "leaders")[0][0]] == ["Hall – Ward", "604"]
    fills = {room.find("title").text: room.get("fill") for room in occupancy.iter("path")}
    assert fills == {"Hall: 0.5": RAMP[2], "Ward: 2": RAMP[4]}  # a quarter is half-way up
    assert [text_of(item) for item in spaghetti.iter("li")] == ["nurse: 3 km", "patient: 20 m"]
    assert [len(group) for group in of_class(spaghetti, "strands")] == [2, 1]


def test_a_tangle_keeps_its_most_travelled_routes_and_says_so(monkeypatch):
    monkeypatch.setattr(maps, "MOST_POINTS", 2)
    [spaghetti] = of_class(page_with({Way("a", THERE): 1, Way("b", BACK): 9}), "spaghetti")
    assert [len(group) for group in of_class(spaghetti, "strands")] == [1, 0]
    assert "with 90% of the trips" in text_of(spaghetti)


def test_a_plan_on_which_nobody_moved_is_shown_once():
    [plan] = of_class(page_with({Way("nurse", ((2, 1.5),)): 3}), "map")
    assert text_of(plan.find("h2")) == "Plan"
