import csv
import json
import shutil
import subprocess
import sys
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image

import floorflow as ff
from floorflow import samples
from floorflow.cli import main

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs a command in a folder that holds the examples; gives its status, output and messages."""
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    (tmp_path / "clinic.dxf").write_bytes(samples.files_of("clinic")["clinic.dxf"])
    monkeypatch.chdir(tmp_path)

    def run(line):
        with pytest.raises(SystemExit) as exited:
            main(line.split())
        return exited.value.code, *capsys.readouterr()

    return run


def edit(file, old, new):
    text = Path(file).read_text(encoding="utf-8")
    assert old in text
    Path(file).write_text(text.replace(old, new), encoding="utf-8")


def test_version_says_which_engine_is_in_use(cli):
    from netcore.engine import run

    is_plain = hasattr(run.Run.send, "__code__")
    assert f"({'plain' if is_plain else 'compiled'} engine)" in cli("--version")[1]


def test_help_loads_no_heavy_library_and_a_users_render_shadows_nothing(tmp_path):
    (tmp_path / "render.py").write_text("raise SystemExit('shadowed')")
    script = "import sys, floorflow.cli; assert 'numpy' not in sys.modules; import floorflow.api"
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path).returncode == 0


def test_run_prints_only_json_and_writes_the_report(cli):
    status, out, _ = cli("run escort.yaml --json -o out")
    assert status == 0
    assert json.loads(out)["metrics"]["nurse.distance"] == {"mean": 210, "half_width": None, "n": 1}
    assert "292.5" in Path("out/report.html").read_text(encoding="utf-8")
    rows = list(csv.reader(Path("out/metrics.csv").read_text(encoding="utf-8").splitlines()))
    assert ["done.time_in_system_mean", "292.5", "", "1"] in rows


def test_run_takes_settings_from_the_command_line(cli):
    line = "run mmc.yaml --json --set clerks=6 --set run.duration=3000 --replications 3 --seed"
    first, second = (json.loads(cli(f"{line} {seed}")[1])["metrics"] for seed in (5, 6))
    assert first["desk.utilization"]["mean"] == pytest.approx(2.7 / 6, rel=0.04)
    assert first["desk.utilization"]["n"] == 3
    assert first != second


def test_run_takes_the_statistical_methods(cli):
    def run(options):
        return json.loads(cli(f"run mmc.yaml --json --set clerks=9 --set {options}")[1])

    batched = run("run.duration=2000 --batches 10 --warmup auto")
    assert (batched["replications"], batched["metrics"]["desk.wait_mean"]["n"]) == (1, 10)
    assert "MSER" in batched["method"]
    precise = run("run.duration=50 --warmup 10 --antithetic --precision desk.utilization=0.005")
    assert precise["metrics"]["desk.utilization"]["half_width"] <= 0.005
    assert (precise["sample"], precise["warmup"]) == ("pair", 10)


def test_a_growing_queue_is_flagged_wherever_figures_are_shown(cli):
    line = "run mmc.yaml --set clerks=2 --set run.duration=1200 --replications 1"
    assert "Warning: The queue at 'desk' grows" in cli(line)[1]
    status, out, err = cli(f"{line} --json --events log.csv")
    assert (status, json.loads(out)["unstable"], "'desk' grows" in err) == (0, ["desk"], True)
    assert Path("log.csv").read_text(encoding="utf-8").startswith("replication,time,")


def test_a_doubtful_scale_is_shown_wherever_figures_are(cli):
    _, _, err = cli("init clinic.dxf --units cm")
    assert "The scale of clinic.dxf is doubtful" in err
    assert "is doubtful" in cli("run model.yaml --replications 1")[1]
    assert "is doubtful" in json.loads(cli("run model.yaml --json")[1])["warnings"][0]
    assert "is doubtful" in cli("render model.yaml -o frame.png")[2]


@pytest.mark.parametrize("suffix", ["json", "geojson", "graphml", "dxf", "svg"])
def test_import_replaces_its_own_output_until_that_is_edited(cli, suffix):
    target = Path(f"layout.{suffix}")
    for scale in (1, 1, 2):
        assert cli(f"import escort.svg --scale {scale} -o {target}")[0] == 0
    if suffix.endswith("json"):
        assert "floorflow-checksum" in json.loads(target.read_bytes())
    target.write_bytes(corrected := target.read_bytes().replace(b"Room", b"Ward"))
    status, _, err = cli(f"import escort.svg --scale 2 -o {target}")
    assert (status, "--force" in err, target.read_bytes()) == (2, True, corrected)
    assert cli(f"import escort.svg --scale 2 -o {target} --force")[0] == 0


@pytest.mark.parametrize("suffix", ["dxf", "svg"])
def test_a_written_drawing_can_be_imported_in_turn(cli, suffix):
    assert cli(f"import escort.svg --scale 1 -o first.{suffix}")[0] == 0
    for _ in range(2):
        assert cli(f"import first.{suffix} -o second.{suffix}")[0] == 0


def test_the_summary_shows_how_many_are_still_inside(cli):
    _, out, _ = cli("run escort.yaml --set run.duration=100")
    assert [line.split()[-1] for line in out.splitlines() if "Still inside" in line] == ["1"]


def test_names_stay_text_in_the_terminal_and_in_csv(cli):
    edit("escort.yaml", "name: call", 'name: "=[red]x\\e[2J"')
    _, out, _ = cli("run escort.yaml -o out")
    assert "=[red]x [2J" in out
    assert "\n'=[red]x" in Path("out/metrics.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize("suffix", ["json", "dxf", "svg"])
def test_an_imported_layout_runs_the_same_model(cli, suffix):
    for _ in range(2):
        assert cli(f"import escort.svg --scale 1 -o layout.{suffix}")[0] == 0
    edit("escort.yaml", "{file: escort.svg, scale: 1}", f"layout.{suffix}")
    assert ff.load_model("escort.yaml").run()["nurse.distance"].mean == pytest.approx(210)


@pytest.mark.parametrize(
    "model", ["mmc.yaml --set run.duration=1100", "escort.yaml --view flowchart"]
)
def test_render_draws_the_flowchart(cli, model):
    assert cli(f"render {model} -o chart.png --size 640x360")[0] == 0
    assert cli("render escort.yaml -o plan.png --size 640x360")[0] == 0
    assert Image.open("chart.png").size == (640, 360)
    assert Image.open("chart.png").tobytes() != Image.open("plan.png").tobytes()


def test_import_writes_a_picture(cli):
    assert cli("import clinic.dxf -o plan.png")[0] == 0
    assert Image.open("plan.png").size == (1600, 1000)


def test_an_unknown_scale_fails_check_and_init_but_not_import(cli):
    assert cli("import escort.svg -o layout.json")[0] == 0
    status, out, _ = cli("check escort.svg --json")
    assert (status, json.loads(out)["findings"][0]["code"]) == (1, "unknown-scale")
    assert cli("check escort.svg --units m")[0] == 0
    assert cli("init escort.svg")[0] == 1
    assert not Path("model.yaml").exists()


def test_a_loose_end_fails_check_but_not_run(cli):
    edit("escort.svg", "</g>", '<line id="stray" x1="70" y1="25" x2="88" y2="25"/></g>')
    status, out, _ = cli("check escort.yaml -o report.html")
    assert (status, "loose-end" in out, "at 88.00, -25.00" in out) == (1, True, True)
    assert "loose-end" in Path("report.html").read_text(encoding="utf-8")
    assert cli("run escort.yaml")[0] == 0


def test_check_lists_unknown_and_unreachable_places(cli):
    edit("escort.svg", '<polyline points="70,25 70,5"/>', "")
    status, out, _ = cli("check escort.yaml --json")
    first = json.loads(out)["findings"][0]
    assert (status, first["code"], first["x"], first["y"]) == (1, "unreachable-place", 70, -25)
    status, _, err = cli("run escort.yaml -o out")
    assert (status, "from 'Entrance' to 'Room'" in err, Path("out").exists()) == (1, True, False)
    edit("escort.yaml", "home: Station", "home: Statin")
    status, out, _ = cli("check escort.yaml --json")
    assert (status, json.loads(out)["findings"][0]["code"]) == (1, "unknown-place")


@pytest.mark.parametrize(
    "plan", ["escort.svg --scale 0.5", "clinic.dxf", "clinic.dxf --mode derived"]
)
def test_init_writes_a_model_that_runs_from_anywhere(cli, plan):
    assert cli(f"init {plan} -o deep/er/first.yaml")[0] == 0
    model = ff.load_model("deep/er/first.yaml")
    assert model.own_findings() == []
    assert model.run(3)["guide.utilization"].mean == pytest.approx(0.7, abs=0.1)


def test_init_quotes_awkward_names(cli):
    edit("escort.svg", 'id="Room"', 'data-name="No: {a, b} #1 *"')
    edit("escort.svg", 'id="Station"', 'data-name="null"')
    assert cli("init escort.svg --scale 1")[0] == 0
    assert cli("run model.yaml --replications 1")[0] == 0


@pytest.mark.parametrize(
    "line",
    [
        "init clinic.dxf -o escort.yaml",
        "import clinic.dxf -o escort.svg",
        "import escort.svg -o package.json",
    ],
)
def test_nothing_of_the_users_is_replaced_unasked(cli, line):
    Path("package.json").write_text('{"name": "mine"}', encoding="utf-8")
    target = Path(line.split()[-1])
    before = target.read_bytes()
    status, _, err = cli(line)
    assert (status, "--force" in err, target.read_bytes()) == (2, True, before)
    assert cli(f"{line} --force")[0] == 0
    assert target.read_bytes() != before


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("import missing.dxf -o out.json", "missing.dxf"),
        ("import empty.dxf -o out.json", "empty"),
        ("import cut.dxf -o out.json", "cut.dxf"),
        ("import escort.yaml -o out.json", "escort.yaml"),
        ("import escort.svg -o out.txt", ".geojson"),
        ("import escort.svg --scale -1 -o out.json", "positive"),
        ("import escort.svg -o mmc.yaml/out.json", "Cannot write"),
        ("check escort.svg -o out.svg", ".html"),
        ("run missing.yaml", "missing.yaml"),
        ("run clinic.dxf", "floorflow init"),
        ("run mmc.yaml --set clerk=2", "Did you mean 'clerks'"),
        ("run mmc.yaml --set clerks", "--set nurses=4"),
        ("run mmc.yaml --set clerks=0", "1 or more"),
        ("run mmc.yaml --precision desk.wait=5%", "Did you mean 'desk.wait_"),
        ("run mmc.yaml --precision 5%", "desk.wait_mean=5%"),
        ("run mmc.yaml --batches 20 --antithetic", "one long run"),
        ("run mmc.yaml --events log.txt", ".csv"),
        ("run mmc.yaml --events mmc.yaml/log.csv", "Cannot write"),
        ("render escort.yaml -o out.avi", ".mp4"),
        ("render escort.yaml -o out.mp4 --size big", "1280x720"),
        ("render escort.yaml -o out.mp4 --start 50 --end 20", "start"),
        ("render escort.yaml -o out.mp4 --start 9000", "start"),
        ("render escort.yaml -o out.mp4 --start soon", "start"),
        ("render escort.yaml -o out.mp4 --seconds 0", "more than 0"),
        ("demo clinik", "Did you mean 'clinic'"),
    ],
)
def test_bad_input_gets_a_message_and_leaves_no_file(cli, line, message):
    Path("empty.dxf").touch()
    Path("cut.dxf").write_bytes(Path("clinic.dxf").read_bytes()[:50_000])
    before = set(Path().rglob("*"))
    status, out, err = cli(line)
    assert (status, out) == (2, "")
    assert message in err
    assert set(Path().rglob("*")) == before


def test_the_video_shows_the_patient_where_the_model_has_them(cli):
    assert cli("render escort.yaml -o v.mp4 --start 0 --end 120 --seconds 3 --fps 4")[0] == 0
    with av.open("v.mp4") as video:
        assert video.duration / av.time_base == pytest.approx(3)
        frames = [frame.to_ndarray(format="rgb24").astype(int) for frame in video.decode(video=0)]

    def patient_x(seconds):
        """The patient is the only blue figure; the legend's is blue in every frame."""
        blue, at_first = ((f[..., 2] - f[..., 0] > 120) for f in (frames[seconds // 10], frames[0]))
        return np.median(np.nonzero(blue & ~at_first)[1])

    # From 22.5 s the patient walks east at 1 m/s, so 10 s, then 30 s, are 10 m, then 30 m.
    first, second, third = map(patient_x, (40, 50, 80))
    assert (third - second) / (second - first) == pytest.approx(3, rel=0.03)


def test_demo_writes_everything_and_keeps_an_edited_model(cli):
    model = samples.files_of("clinic")["clinic.yaml"].replace(b"nurses: 4", b"nurses: 7")
    Path("mine").mkdir()
    Path("mine/clinic.yaml").write_bytes(model)
    assert cli("demo -o mine")[0] == 0
    assert Path("mine/clinic.yaml").read_bytes() == model
    metrics = json.loads(Path("mine/results.json").read_text(encoding="utf-8"))["metrics"]
    assert metrics["nurse.capacity"]["mean"] == 7
    assert Image.open("mine/clinic.gif").n_frames > 100
    assert {"topology.html", "report.html", "clinic.mp4"} <= {
        p.name for p in Path("mine").iterdir()
    }
