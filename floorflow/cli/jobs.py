"""What each command does: calls to the public functions, and what to tell the user."""

import os
from pathlib import Path
from typing import Any

from floorflow import samples
from floorflow.animation import animate
from floorflow.cli import terminal
from floorflow.cli.seal import holds_work, seal
from floorflow.model import MAIN_NETWORK, Model, scale_warnings
from floorflow.model_file import open_model
from floorflow.plans import read_plan, write_plan
from floorflow.reports import write_results, write_topology_report
from netcore.errors import InputError, RunError
from netcore.files import atomic_path, write_text
from netcore.layout.layout import Layout
from netcore.model.problems import as_text
from netcore.names import matching, suggestion
from netcore.results.clock import DAY, clock_text

MODEL_SUFFIXES = (".yaml", ".yml")
DEMO_GIF = {"size": (800, 450), "seconds": 12, "fps": 20}


def import_plan(plan: Path, out: Path, settings: dict[str, Any], force: bool) -> None:
    if not force and holds_work(out):
        raise InputError(
            f"{out} is there already, and is not as `floorflow import` wrote it. Choose another "
            "name, or add --force to replace it."
        )
    layout = read_plan(plan, **settings)
    write_plan(layout, out, original=plan)
    seal(out)
    terminal.say(terminal.describe(layout))
    terminal.say(f"Wrote {out}. {terminal.verdict(layout.findings)}")
    if any(finding.severity != "info" for finding in layout.findings):
        terminal.say("`floorflow check` lists the findings.")


def check(file: Path, settings: dict[str, Any], as_json: bool, out: Path | None) -> bool:
    """True if there is no error."""
    subject: Layout | Model
    if file.suffix.lower() in MODEL_SUFFIXES:
        subject = open_model(file, settings)
        layouts, findings = subject.layouts, subject.check()
    else:
        subject = read_plan(file, **settings)
        layouts, findings = {MAIN_NETWORK: subject}, subject.findings
    if out is not None:
        write_topology_report(subject, out)
    if as_json:
        terminal.show_json({"findings": [finding.to_json() for finding in findings]})
    else:
        terminal.show_findings(layouts.values(), findings)
    if out is not None:
        terminal.say(f"Wrote {out}.")
    return all(finding.severity != "error" for finding in findings)


def init(plan: Path, out: Path, settings: dict[str, Any], force: bool) -> None:
    from floorflow.starter import starter_model

    if out.suffix.lower() not in MODEL_SUFFIXES:
        raise InputError(f"A model is a YAML file, so end {out} in .yaml.")
    if out.exists() and not force:
        raise InputError(f"{out} is there already. Choose another name with -o, or add --force.")
    layout = read_plan(plan, **settings)
    if not layout.source.scale_known:
        raise RunError(as_text(each for each in layout.findings if each.code == "unknown-scale"))
    write_text(out, starter_model(layout, {"file": _path_from(out.parent, plan), **settings}))
    terminal.say(terminal.describe(layout))
    terminal.warn(scale_warnings(layout))
    terminal.say(f"Wrote {out}. Next:")
    terminal.say(f"  floorflow run {out}\n  floorflow render {out} -o {out.stem}.mp4")


def model_to_run(file: Path, settings: dict[str, Any], values: dict[str, Any]) -> Model:
    model = open_model(file, settings).with_values(values)
    model.validate_names()
    terminal.warn(as_text([each]) for each in model.own_findings() if each.severity == "warning")
    for layout in model.layouts.values():
        if layout.source.scale_known and any(f.severity == "error" for f in layout.findings):
            verdict = terminal.verdict(layout.findings)
            terminal.say(f"{layout.source.file}: {verdict} `floorflow check` lists them.")
    return model


def run(model: Model, as_json: bool, out: Path | None, **how: Any) -> None:
    with terminal.progress("Simulating") as progress:
        results = model.run(details=out is not None, progress=progress, **how)
    if as_json:
        terminal.show_json(results.to_json())
        terminal.warn(results.warnings)
    else:
        terminal.show_results(results)
    if out is not None:
        report, *others = write_results(results, out, model)
        terminal.say(f"Wrote {report}, with {', '.join(path.name for path in others)} beside it.")
    if events := how.get("events"):
        terminal.say(f"Wrote {events}.")


def render(model: Model, out: Path, **how: Any) -> None:
    terminal.warn(model.plan_warnings())
    with terminal.progress(f"Rendering {out.name}") as progress:
        start, end = animate(model, out, progress=progress, **how)
    times = list(dict.fromkeys([start, end]))
    seconds = [model.settings.start_seconds + time * model.seconds_per_unit for time in times]
    clock = " to ".join(clock_text(each, weekday=seconds[-1] >= DAY) for each in seconds)
    span = f"{' to '.join(f'{time:g}' for time in times)} {model.time_unit}, or {clock}"
    chosen = how.get("start") is None and how.get("end") is None
    hint = " (--start and --end choose another)" if chosen else ""
    terminal.say(f"Wrote {out}, which shows time {span}{hint}.")


def demo(name: str, out: Path | None) -> None:
    found = matching(name, samples.NAMES)
    if len(found) != 1:
        raise InputError(f"There is no sample '{name}'. {suggestion(name, samples.NAMES)}")
    name = found[0]
    folder = out or Path(f"{name}-demo")
    for file_name, content in samples.files_of(name).items():
        _copy_unless_edited(content, folder / file_name)
    model = model_to_run(folder / f"{name}.yaml", {}, {})
    for layout in model.layouts.values():
        _write_unless_edited(layout, folder / "layout.json")
        write_plan(layout, folder / "network.png")
    pages = "report.html"
    if model.layouts:
        write_topology_report(model, folder / "topology.html")
        pages = f"topology.html, {pages}"
    terminal.show_findings(model.layouts.values(), model.check())
    run(model, as_json=False, out=folder)
    render(model, folder / f"{name}.mp4")
    render(model, folder / f"{name}.gif", **DEMO_GIF)
    terminal.say(f"\nOpen {pages} and {name}.mp4 in {folder}.")
    terminal.say(f"The model is {folder / name}.yaml; change it and use `floorflow run` on it.")


def _copy_unless_edited(content: bytes, target: Path) -> None:
    if not target.is_file():
        with atomic_path(target) as scratch:
            scratch.write_bytes(content)
    elif target.read_bytes() != content:
        terminal.say(f"Keeping your {target}, which differs from the sample's.")


def _write_unless_edited(layout: Layout, target: Path) -> None:
    if holds_work(target):
        terminal.say(f"Keeping your {target}, which has been changed.")
    else:
        write_plan(layout, target)
        seal(target)


def _path_from(folder: Path, file: Path) -> str:
    """Relative, so that the two can be moved together, unless they are far apart."""
    folder, file = folder.resolve(), file.resolve()
    near = folder.parts[:2] == file.parts[:2]
    return (Path(os.path.relpath(file, folder)) if near else file).as_posix()
