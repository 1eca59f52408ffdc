"""The examples in the manual run, in a folder that holds the sample clinic."""

import re
import runpy
import shlex
from pathlib import Path

import pytest

import floorflow as ff
from floorflow import samples
from floorflow.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^```(\w+)\n(.*?)^```$", re.M | re.S)


def examples(page):
    """Each fence, with the file that the text before it last said to save it as."""
    text = page.read_text(encoding="utf-8")
    for match in FENCE.finditer(text):
        language, code = match.groups()
        if language in ("python", "sh", "csv") or code.startswith("floorflow: 1"):
            name = re.search(r"`([\w-]+\.\w+)`[.:]\s*$", text[: match.start()])
            yield language, code, name[1] if name else "example.yaml"


@pytest.mark.parametrize("page", [p for p in PAGES if any(examples(p))], ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in samples.files_of("clinic").items():
        Path(name).write_bytes(content)
    names = {"ff": ff}
    for language, code, file in examples(page):
        if language == "python":
            exec(code, names)
        elif language == "sh":
            for line in code.splitlines():
                program, *arguments = shlex.split(line, comments=True)
                with pytest.raises(SystemExit) as exited:
                    main(arguments)
                assert (program, exited.value.code) == ("floorflow", 0), line
        else:
            Path(file).write_text(code, encoding="utf-8")
            if language == "yaml":
                model = ff.load_model(file)
                assert [f.message for f in model.check() if f.severity != "info"] == []
                assert model.run(1)["system.duration"].mean > 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text(encoding="utf-8"))
    for file, anchor in links:
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"\W+", "-", heading.lower()) for heading in headings]


def test_the_reference_is_up_to_date():
    written = runpy.run_path(str(ROOT / "docs" / "write_reference.py"))["reference"]()
    assert (ROOT / "docs" / "reference.md").read_text(encoding="utf-8") == written, "run make docs"
