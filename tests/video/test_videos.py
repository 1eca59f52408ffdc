import os
import subprocess
import sys
import tracemalloc

import av
import numpy as np
import pytest
from video_files import coloured, decode
from video_scenes import eastward, patient, trace_of, unit, westward

from floorflow.render import save_animation
from netcore.errors import InputError
from netcore.results.clock import clock_text
from netcore.results.trace import Gauge, Placed, Trace

BLUE, RED = (0x1F, 0x6F, 0xD6), (0xE0, 0x49, 0x2F)
ROOM = (0xEE, 0xF2, 0xF7)
WALKER = patient(Placed(0, "West"), eastward(0))


def save(target, trace=None, **options):
    settings = {"start": 0, "end": 30, "seconds": 1, "fps": 10, "size": (640, 360)} | options
    save_animation(trace or trace_of(WALKER), target, **settings)
    return target


def still(tmp_path, trace, time, **options):
    return decode(save(tmp_path / "still.png", trace, start=time, **options))[0][0]


class Ruler:
    """Metres on a picture of `two_rooms`, measured from the floors of its 40 x 10 m."""

    def __init__(self, frame):
        floor = coloured(frame, ROOM, 0)
        rows = np.flatnonzero(floor.sum(axis=1) > frame.shape[1] / 5)
        columns = np.flatnonzero(floor[rows].sum(axis=0) > len(rows) / 2)
        self.rows, self.columns = slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)

    def find(self, frame, colour):
        area = coloured(frame[self.rows, self.columns], colour, 45)
        y, x = (np.argwhere(area).mean(axis=0) + 0.5) / area.shape
        return (40 * x, 10 - 10 * y)


@pytest.mark.parametrize("suffix", ["mp4", "gif"])
@pytest.mark.parametrize(
    ("seconds", "fps"), [(2, 15), (1, 30), (1.5, 25), (1, 60), (3, 1), (2, 29.97)]
)
def test_a_video_lasts_as_long_as_asked(tmp_path, suffix, seconds, fps):
    path = save(tmp_path / f"v.{suffix}", seconds=seconds, fps=fps, size=(160, 90))
    frames, duration = decode(path)
    assert duration == pytest.approx(seconds, abs=0.005)
    assert len(frames) == round(seconds * (min(fps, 50) if suffix == "gif" else fps))


@pytest.mark.parametrize("suffix", ["mp4", "gif"])
def test_movers_are_where_the_trace_says(tmp_path, suffix):
    trace = trace_of(WALKER, unit("East", westward(8, speed=2), states=[(0, "busy")]))
    ruler = Ruler(still(tmp_path, trace, 0))
    frames, _ = decode(save(tmp_path / f"v.{suffix}", trace, start=10, end=20))
    # Frame n is at 10 + n seconds. The patient left x = 5 at 0 s, and the nurse x = 35 at 8 s.
    for number in (1, 3, 8, 9):
        assert ruler.find(frames[number], BLUE) == pytest.approx((15 + number, 5), abs=0.2)
        assert ruler.find(frames[number], RED) == pytest.approx((31 - 2 * number, 5), abs=0.2)


def test_an_mp4_is_in_the_form_that_plays_everywhere(tmp_path):
    path = save(tmp_path / "odd.mp4", size=(321, 181))
    with av.open(str(path)) as file:
        codec = file.streams.video[0].codec_context
        assert (codec.name, codec.pix_fmt, codec.width, codec.height) == (
            "h264",
            "yuv420p",
            320,
            180,
        )
    assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")


def test_a_gif_keeps_flat_colours_and_leaves_no_trail(tmp_path):
    room = unit("East", name="exam 1", kind="static", look="room", states=[(9, "busy")])
    trace = trace_of(WALKER, room)
    last = decode(save(tmp_path / "v.gif", trace))[0][-1][40:]
    exact = still(tmp_path, trace, 27)[40:]
    errors = np.abs(last.astype(int) - exact).max(axis=2)
    assert errors.max() < 30
    assert (errors == 0).mean() > 0.98


def test_a_long_gif_needs_no_more_memory_than_a_short_one(tmp_path):
    def peak(seconds):
        tracemalloc.start()
        save(tmp_path / "v.gif", seconds=seconds, size=(320, 180))
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(1) + 2e6 > peak(20)


def test_a_busy_room_is_tinted_and_the_other_is_not(tmp_path):
    states = [(10, "busy"), (20, "idle")]
    trace = trace_of(unit("East", name="exam 1", kind="static", look="room", states=states))
    before, busy, after = (still(tmp_path, trace, time) for time in (5, 15, 25))
    ruler = Ruler(before)
    changed = (busy != before).any(axis=2)[ruler.rows, ruler.columns]
    quarter = changed.shape[1] // 4
    assert changed[:, 2 - quarter :].mean() > 0.95
    assert not changed[:, : 3 * quarter - 3].any()
    assert (after == before)[ruler.rows].all()


def test_every_look_and_state_has_a_figure_of_its_own(tmp_path):
    cases = [(look, "busy") for look in ("person", "staff", "equipment", "vehicle", "load")]
    cases += [("person", "idle"), ("person", "waiting"), ("person", "down")]
    ruler = Ruler(still(tmp_path, trace_of(WALKER), 0))
    pictures = set()
    for look, state in cases:
        trace = trace_of(patient(*WALKER.steps, look=look, states=[(0, state)]))
        frame = still(tmp_path, trace, 15)
        pictures.add(frame[ruler.rows, 290:350].tobytes())
    assert len(pictures) == len(cases)


def test_the_clock_and_the_figures_are_live(tmp_path):
    def frame(time, clock_start=0, value=3):
        gauge = Gauge("Inside", "inside", None, [100], [value])
        return still(tmp_path, trace_of(gauges=[gauge], clock_start=clock_start), time)

    assert (frame(60) == frame(0, clock_start=60)).all()
    assert (frame(60) != frame(61)).any()
    assert (frame(99) == frame(99, value=7)).all()
    assert (frame(100) != frame(100, value=7)).any()


def test_a_limit_that_changes_is_shown_as_it_is_then(tmp_path):
    def frame(time, limit, *more):
        busy = Gauge("nurse busy", "busy", limit, [0], [3], "nurse")
        return still(tmp_path, trace_of(gauges=[busy, *more]), time)

    shifts = Gauge("nurse capacity", "capacity", None, [0, 100, 200], [4, 2, 0], "nurse")
    for time, limit in ((50, 4), (150, 2), (250, 0)):
        assert (frame(time, 9, shifts) == frame(time, limit)).all()
        assert (frame(time, 9, shifts) != frame(time, 5)).any()


def test_a_unit_off_shift_is_not_on_the_plan(tmp_path):
    trace = trace_of(unit("East", states=[(0, "busy"), (10, "off"), (20, "busy")]))
    at_work, off, back = (coloured(still(tmp_path, trace, t), BLUE, 0).sum() for t in (5, 15, 25))
    assert at_work == back > off


def test_a_room_that_is_out_of_order_is_marked(tmp_path):
    room = unit("East", name="exam 1", kind="static", look="room", states=[(10, "down")])
    before, down = (still(tmp_path, trace_of(room), time) for time in (5, 15))
    assert Ruler(before).find(down, (0xC8, 0x10, 0x2E)) == pytest.approx((35, 5), abs=0.7)


@pytest.mark.parametrize(
    ("hours", "text"),
    [(8.5, "Mon 08:30:00"), (5 * 24 + 23, "Sat 23:00:00"), (8 * 24, "Week 2 Tue 00:00:00")],
)
def test_the_clock_names_the_day(hours, text):
    assert clock_text(hours * 3600, weekday=True) == text


def test_the_weekday_shows_only_in_a_run_that_spans_days(tmp_path):
    def header(end):
        return still(tmp_path, trace_of(end=end, clock_start=22 * 3600), 0)[:30]

    assert (header(1000) == header(7200)).all()
    assert (header(1000) != header(7300)).any()


def test_a_region_shows_only_what_is_in_it(tmp_path):
    far_room = unit("East", name="exam 1", kind="static", look="room", states=[(0, "busy")])

    def blue_at(time):
        frame = still(tmp_path, trace_of(WALKER, far_room), time, region=(18, 3, 22, 7))
        return coloured(frame, BLUE, 0).sum()

    assert blue_at(15) > blue_at(10) == blue_at(20)


@pytest.mark.parametrize("size", [(64, 64), (640, 360), (360, 640), (2000, 100)])
def test_many_long_names_fit_any_picture(tmp_path, size):
    names = [f"Consultant in $x_{{{n}$ 诊室 отделение of very long standing" for n in range(40)]
    crowd = [patient(Placed(0, "West"), name=name, group=name) for name in names]
    gauges = [Gauge(name, "busy", 1000, [0], [999.5]) for name in names]
    frame = still(tmp_path, trace_of(*crowd, gauges=gauges, title=names[0]), 0, size=size)
    assert frame.shape[1::-1] == size


def test_every_process_draws_the_same_picture(tmp_path):
    code = (
        "import sys, pathlib, video_scenes as v, floorflow.render as r\n"
        "trace = v.trace_of(v.patient(v.Placed(0, 'West')), v.unit('East'))\n"
        "r.save_animation(trace, pathlib.Path(sys.argv[1]), start=0, end=1, seconds=1, fps=1,"
        " size=(640, 360))\n"
        "assert 'matplotlib.pyplot' not in sys.modules"
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "PYTHONHASHSEED": "7"}
    subprocess.run(
        [sys.executable, "-c", code, tmp_path / "other.png"], env=environment, check=True
    )
    here = still(tmp_path, trace_of(patient(Placed(0, "West")), unit("East")), 0)
    assert (decode(tmp_path / "other.png")[0][0] == here).all()


@pytest.mark.parametrize("suffix", ["mp4", "gif"])
def test_progress_is_reported_and_an_interruption_leaves_the_old_file(tmp_path, suffix):
    calls = []
    path = save(tmp_path / f"v.{suffix}", fps=3, progress=lambda *call: calls.append(call))
    assert calls == [(1, 3), (2, 3), (3, 3)]
    before = path.read_bytes()

    def interrupt(done, total):
        if done == 5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        save(path, progress=interrupt)
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("v.avi", {}, r"\.mp4, \.gif or \.png"),
        ("v.mp4", {"end": 0}, "after the start"),
        ("v.png", {"start": 2000}, "from 0 to 1000 s"),
        ("v.mp4", {"start": float("nan")}, "Cannot start at nan"),
        ("v.mp4", {"fps": 0}, "0 frames a second"),
        ("v.gif", {"seconds": -1}, "lasts -1 seconds"),
        ("v.gif", {"seconds": 1e9}, "up to 100,000 seconds"),
        ("v.mp4", {"size": (10, 90000)}, "10x90000"),
        ("v.mp4", {"region": (5, 5, 0, 9)}, "region 5, 5, 0, 9"),
        ("v.png", {"region": (50, 0, 60, 9)}, "off the plan, which has x from -1.0 to 41.0"),
        ("v.mp4", {"network": "mian"}, "Did you mean 'main'"),
        ("v.mp4", {"trace": Trace("Queue", 100, {}, {}, [])}, "no plan"),
    ],
)
def test_bad_settings_are_refused_and_nothing_is_written(tmp_path, name, options, message):
    with pytest.raises(InputError, match=message):
        save(tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


def test_a_place_that_cannot_be_written_gets_a_message(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="Cannot write"):
        save(tmp_path / "file" / "v.mp4")
