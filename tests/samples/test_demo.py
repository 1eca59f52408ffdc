import av
import pytest

from floorflow.cli import main


@pytest.mark.parametrize(
    ("name", "bottleneck", "has_plan"),
    [("emergency", "doctor", True), ("medical-unit", "eyes", False)],
)
def test_the_demo_names_the_bottleneck_and_makes_a_video(
    name, bottleneck, has_plan, tmp_path, capsys
):
    with pytest.raises(SystemExit) as exited:
        main(["demo", name, "-o", str(tmp_path)])
    said = "".join(capsys.readouterr())
    assert exited.value.code == 0
    assert f"The bottleneck is '{bottleneck}'" in said
    assert (tmp_path / "report.html").is_file()
    assert (tmp_path / "topology.html").is_file() == ("topology.html" in said) == has_plan
    with av.open(tmp_path / f"{name}.mp4") as video:
        assert video.streams.video[0].frames == 20 * 25
