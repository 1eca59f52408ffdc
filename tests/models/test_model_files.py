import shutil
from pathlib import Path

import pytest
from scenes import means, stay

import floorflow as ff

EXAMPLES = Path(__file__).parents[1] / "examples"
ESCORT = (EXAMPLES / "escort.yaml").read_text(encoding="utf-8")


@pytest.fixture
def load(tmp_path):
    shutil.copy(EXAMPLES / "escort.svg", tmp_path)

    def load(text, encoding="utf-8", **keys):
        (tmp_path / "model.yaml").write_bytes(text.encode(encoding))
        return ff.load_model(tmp_path / "model.yaml", **keys)

    return load


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (ESCORT, "utf-8-sig"),
        (ESCORT, "utf-16"),
        (ESCORT.replace("\n", "\r\n"), "utf-8"),
        ("---\n" + ESCORT + "run:\n", "utf-8"),
        (ESCORT.replace("Entrance", "ENTRANCE").replace("[nurse]", "Nurse"), "utf-8"),
        (ESCORT.replace("escort.svg", ".\\escort.svg"), "utf-8"),
        (ESCORT.replace("100 s", "triangular(100, 100, 100) * s"), "utf-8"),
        (ESCORT.replace("100 s", "100\u00a0s"), "utf-8"),
        (ESCORT.replace("at: [0]", "at: [min(0, 1)]"), "utf-8"),
        (ESCORT.replace("{kind: static,", "{<<: {kind: static},"), "utf-8"),
    ],
)
def test_files_as_people_save_them(load, text, encoding):
    assert stay(load(text, encoding).run()) == 292.5


@pytest.mark.parametrize("name", ["101", "007", "No", "1:30", "1.10", "Кабинет 1"])
def test_any_room_name_is_a_name(load, tmp_path, name):
    drawing = (EXAMPLES / "escort.svg").read_text(encoding="utf-8")
    renamed = drawing.replace('id="Room"', f'data-name="{name}"')
    (tmp_path / "escort.svg").write_text(renamed, encoding="utf-8")
    assert stay(load(ESCORT.replace("[Room]", f"[{name}]")).run()) == 292.5


def test_import_settings_can_be_replaced(load):
    assert load(ESCORT, units="cm").run()["nurse.distance"].mean == pytest.approx(2.1)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("home: Station", "home: Staton", r"line 8 \(home\).*no node 'Staton'.*mean 'Station'"),
        ("to: Entrance", "to: Lobby", r"line 20 \(to\).*no node 'Lobby' in escort.svg"),
        ("[nurse, room]", "[nurs, room]", r"line 14 .*no pool 'nurs'.*mean 'nurse'"),
        ("speed: 2", "sped: 2", r"line 8 \(sped\).*not a key.*mean 'speed'"),
        ("resources:\n", "resorces:\n", r"line 7 .*mean 'resources'"),
        ("NetworkAttach", "NetworkAtach", r"line 16 .*no block 'NetworkAtach'.*'NetworkAttach'"),
        ("type: Delay, ", "", r"line 18.*needs a type"),
        (", time: 100 s", "", r"line 18.*'time' is missing"),
        ("100 s", "100 s, next: don", r"line 18 \(next\).*no block 'don'.*mean 'done'"),
        ("100 s", "100 s, time: 5", r"line 18.*given twice"),
        ("100 s", "100 s, name: call", r"line 18 .*Two blocks are named 'call'"),
        ("name: call", "name: nurse", r"line 14 .*already names a pool"),
        ("name: done", "name: a.b", r"line 22 .*cannot hold a dot"),
        ("kind: moving", "kind: walking", r"line 8 \(kind\).*'static', 'moving' or 'portable'"),
        ("capacity: 1", "capacity: 1.5", r"line 8 \(capacity\).*whole number"),
        ("capacity: 1", "capacity: 'uniform(1, 2)'", r"line 8 .*must be fixed"),
        ("speed: 2", "speed: 0", r"line 8 \(speed\).*more than 0"),
        ("at: [0]", "at: [0], rate: 1", r"line 12.*not rate and at together"),
        ("at: [0]", "rate: 1", r"line 12.*never stops"),
        ("[nurse], to_entity", "[room], to_entity", r"line 15 .*static and cannot move"),
        ("  - {type: Sink, name: done}\n", "", r"line 21.*leads nowhere"),
        ("plan: {file: escort.svg, scale: 1}", "", r"needs a plan"),
        ("escort.svg", "missing.svg", r"line 5 \(plan\).*missing.svg"),
        ("floorflow: 1", "floorflow: 2", r"line 4 .*format 2"),
        ("floorflow: 1", "", r"starts with `floorflow: 1`"),
        ("time: 100 s}", "time: 100 s", r"line 18.*not valid YAML.*Close its brackets"),
        ("  room:", "\troom:", r"line 9.*spaces, not tabs"),
        ("100 s", "!!python/name:os.getpid ''", r"line 18.*no tags"),
        ("100 s", "100 s, on_enter: print", r"line 18 \(on_enter\).*callable"),
        ("\nflow:", "\nrun: {replications: many}\nflow:", r"line 11 \(replications\).*integer"),
        ("\nflow:", "\nrun: {duration: 5, warmup: 9}\nflow:", r"line 11 \(duration\).*warm-up"),
        ("\nflow:", "\ntime_unit: mn\nflow:", r"line 11 .*mean 'min'"),
    ],
)
def test_a_mistake_names_the_file_the_line_and_the_fix(load, old, new, message):
    assert old in ESCORT
    with pytest.raises(ff.InputError, match=f"model.yaml.*{message}"):
        load(ESCORT.replace(old, new))


def test_all_wrong_names_are_reported_at_once(load):
    with pytest.raises(ff.ModelError) as caught:
        load(ESCORT.replace("home: Station", "home: X").replace("to: Entrance", "to: Y"))
    assert [finding.code for finding in caught.value.findings] == ["unknown-place"] * 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("- a\n- b\n", "floorflow: 1"),
        ("floorflow: 1\nflow: &a [*a]\n", "at most"),
        ("floorflow: 1\ntitle: caf\xe9\n", "UTF-8"),
    ],
)
def test_files_that_are_no_model(load, text, message):
    with pytest.raises(ff.InputError, match=message):
        load(text, "latin-1")


@pytest.mark.parametrize(
    ("old", "new", "severity", "code", "line"),
    [
        ("  - {type: NetworkRelease}\n", "", "error", "units-not-released", 20),
        ("[nurse, room]", "[nurse]", "error", "units-not-held", 17),
        ("  - {type: NetworkEnter, node: Entrance, speed: 1}\n", "", "error", "invalid-flow", 13),
        ("\nflow:", "\naccess: [{nodes: Room}]\nflow:", "error", "unreachable-place", 18),
        ("[nurse, room]", "[nurse, nurse, room]", "warning", "never-served", 14),
        ("name: done}", "name: done}\n  - {type: Sink}", "warning", "unused-block", 23),
    ],
)
def test_check_follows_the_flow(load, old, new, severity, code, line):
    (finding,) = (f for f in load(ESCORT.replace(old, new)).check() if f.severity != "info")
    assert (finding.severity, finding.code) == (severity, code)
    assert f"line {line}" in finding.message


def test_a_way_that_the_data_may_never_take_does_not_stop_a_run(load):
    only_patients_release = """\
  - {type: SelectOutput, conditions: {out: entity.type != 'patient'}}
  - {type: NetworkRelease}
  - {type: NetworkMoveTo, name: out, to: Entrance}
"""
    old = "  - {type: NetworkRelease}\n  - {type: NetworkMoveTo, to: Entrance}\n"
    model = load(ESCORT.replace(old, only_patients_release))
    assert [f.severity for f in model.check() if f.code == "units-not-released"] == ["warning"]
    assert stay(model.run()) == 292.5


def test_an_unknown_scale_stops_the_run_and_says_how_to_set_it(load):
    with pytest.raises(ff.RunError, match="--scale"):
        load(ESCORT.replace(", scale: 1", "")).run()


def test_python_takes_the_same_names_as_objects_or_as_mappings():
    model = ff.Model(
        plan={"file": EXAMPLES / "escort.svg", "scale": 1},
        resources={"nurse": {"kind": "moving", "home": "Station", "speed": 2}},
        flow=[
            {"type": "Source", "at": [0]},
            ff.NetworkEnter(node="Entrance"),
            {"type": "NetworkSeize", "resources": ["nurse"]},
            ff.NetworkSendTo(to_entity=True),
            ff.NetworkRelease(),
            ff.Sink(),
        ],
    )
    assert means(model.run(), "sink.time_in_system_mean", "nurse.distance") == [22.5, 90]
    with pytest.raises(ff.ModelError, match="Delay, tim: .*Did you mean 'time'"):
        ff.Delay(tim=5)
