import math

from report_inputs import of_class, parsed, results_of, style_of, text_of, two_rooms

from floorflow.render import results_page


def test_bars_show_each_share_of_time_with_the_busiest_first():
    metrics = {
        "desk.utilization": [0.2, 0.22],
        "nurse.utilization": [0.7, 0.7],
        "nurse.working": [0.5, 0.5],
        "nurse.returning": [0.2, 0.2],
        "nurse.wrapping_up": [0, 0],
        "nurse.reserved": [0.1, 0.1],
        "unstaffed.utilization": [math.nan, math.nan],
    }
    parts = {"desk": "service", "nurse": "pool", "unstaffed": "pool"}
    page = parsed(results_page(results_of(parts, metrics), {}))
    nurse, desk = (
        {i.get("class"): style_of(i) for i in track} for track in of_class(page, "track")
    )
    assert nurse == {
        "working": {"width": "50.0%"},
        "returning": {"width": "20.0%"},
        "reserved": {"width": "10.0%"},
    }
    # 21% ± 12.706 x 1%
    assert desk == {"working": {"width": "21.0%"}, "interval": {"left": "8.29%", "right": "66.29%"}}


def test_every_metric_is_listed_and_says_when_few_replications_had_a_value():
    metrics = {"q.wait_mean": [2, 2], "q.wait_mean.child": [3, math.nan], "q.odd": [math.nan] * 2}
    page = parsed(results_page(results_of({"q": "queue"}, metrics), {}))
    listed = [[text_of(part) for part in item] for item in of_class(page, "metrics")[0]]
    assert listed == [["q.wait_mean", "2"], ["q.wait_mean.child", "3 (1)"], ["q.odd", "–"]]


def test_those_still_inside_come_with_a_caution():
    def words(inside):
        page = parsed(results_page(results_of({}, {"system.inside": [inside]}), {}))
        return text_of(page.find("body/main"))

    assert words(12).startswith("Still inside 12 at the end Time in system covers only those")
    assert words(0).startswith("Still inside 0")
    assert "covers only" not in words(0)


def test_one_replication_shows_no_intervals_and_says_why():
    page = results_page(results_of({"desk": "service"}, {"desk.utilization": [0.4]}), {})
    assert "±" not in page
    assert "One replication gives no confidence intervals" in page


def test_users_text_stays_text():
    name = "<script>$x$</script>"
    results = results_of({name: "pool"}, {f"{name}.utilization": [0.5]}, name, assumptions=(name,))
    page = parsed(results_page(results, {name: two_rooms(name), "annex": two_rooms()}))
    assert len(page.findall(".//script")) == 1
    assert len(page.findall(".//img")) == 2
    assert text_of(page.find(".//h1")) == name
    assert text_of(of_class(page, "prose")[0]) == name
    assert text_of(of_class(page, "bar")[0]) == f"{name} 50%"
