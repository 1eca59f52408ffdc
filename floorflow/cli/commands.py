"""The commands and their options. The work is in `jobs`, which loads only when one runs."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, Typer

from floorflow.cli import options
from floorflow.cli.options import AsJson, Force, ImportMode, Layers, Scale, Seed, Set, Units

app = Typer(
    help="From an architect's drawing to a checked network, a simulation and a video.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

Plan = Annotated[Path, Argument(metavar="PLAN", help="A DXF or SVG drawing, or a layout .json.")]
ModelFile = Annotated[Path, Argument(metavar="MODEL", help="A model .yaml.")]


def _show_version(wanted: bool) -> None:
    if wanted:
        from floorflow.version import engine_build, package_version

        print(f"floorflow {package_version()} ({engine_build()} engine)")
        raise Exit


@app.callback()
def _main(
    version: Annotated[
        bool,
        Option("--version", callback=_show_version, is_eager=True, help="The version and engine."),
    ] = False,
) -> None: ...


@app.command()
def demo(
    name: Annotated[
        str, Argument(metavar="[NAME]", help="Which sample: clinic, emergency or medical-unit.")
    ] = "clinic",
    out: Annotated[Path | None, Option("--out", "-o", help="By default NAME-demo.")] = None,
) -> None:
    """Copy a sample to a folder, then import, check, run and render it."""
    from floorflow.cli import jobs

    jobs.demo(name, out)


@app.command("import")
def import_(
    plan: Plan,
    out: Annotated[Path, Option("--out", "-o", help=".json .geojson .graphml .dxf .svg or .png")],
    force: Force = False,
    scale: Scale = None,
    units: Units = None,
    mode: ImportMode = None,
    layers: Layers = None,
) -> None:
    """Turn a drawing into a network, and write it."""
    from floorflow.cli import jobs

    jobs.import_plan(plan, out, options.plan_settings(scale, units, mode, layers), force)


@app.command()
def check(
    file: Annotated[Path, Argument(metavar="FILE", help="A drawing, a layout or a model.")],
    as_json: AsJson = False,
    out: Annotated[Path | None, Option("--out", "-o", help="Also write an .html page.")] = None,
    scale: Scale = None,
    units: Units = None,
    mode: ImportMode = None,
    layers: Layers = None,
) -> None:
    """Report what is wrong with a plan's topology, or with a model."""
    from floorflow.cli import jobs

    if not jobs.check(file, options.plan_settings(scale, units, mode, layers), as_json, out):
        raise Exit(1)


@app.command()
def init(
    plan: Plan,
    out: Annotated[Path, Option("--out", "-o", help="The model to write.")] = Path("model.yaml"),
    force: Force = False,
    scale: Scale = None,
    units: Units = None,
    mode: ImportMode = None,
    layers: Layers = None,
) -> None:
    """Write a short model that already runs on a plan."""
    from floorflow.cli import jobs

    jobs.init(plan, out, options.plan_settings(scale, units, mode, layers), force)


@app.command()
def run(
    model: ModelFile,
    as_json: AsJson = False,
    out: Annotated[
        Path | None, Option("--out", "-o", help="A folder for report.html, CSV and JSON.")
    ] = None,
    values: Set = None,
    seed: Seed = None,
    events: Annotated[
        Path | None, Option(metavar="FILE.csv", help="Log every step of every entity.")
    ] = None,
    replications: options.Replications = None,
    warmup: options.Warmup = None,
    batches: options.Batches = None,
    antithetic: options.Antithetic = None,
    precision: options.Precision = None,
    max_replications: options.MaxReplications = None,
    workers: Annotated[
        int | None, Option(min=1, help="Processes. By default all cores, for long jobs.")
    ] = None,
    scale: Scale = None,
    units: Units = None,
) -> None:
    """Simulate a model and print its figures."""
    from floorflow.cli import jobs

    settings = options.plan_settings(scale, units, None, None)
    method = {
        "run.seed": seed,
        "run.replications": replications,
        "run.warmup": warmup,
        "run.batches": batches,
        "run.antithetic": antithetic,
        "run.precision": options.margins(precision),
        "run.max_replications": max_replications,
    }
    given = {key: value for key, value in method.items() if value is not None}
    loaded = jobs.model_to_run(model, settings, {**options.assignments(values), **given})
    jobs.run(loaded, as_json, out, workers=workers, events=events)


@app.command()
def render(
    model: ModelFile,
    out: Annotated[Path, Option("--out", "-o", help=".mp4, .gif or .png")],
    start: Annotated[
        str | None, Option(help="Model time, such as 90, '15 min' or 09:30. A .png shows this.")
    ] = None,
    end: Annotated[
        str | None, Option(help="With neither, a long run shows its liveliest stretch.")
    ] = None,
    seconds: Annotated[float, Option(help="The video's length.")] = 20,
    fps: Annotated[float, Option(help="Frames per second.")] = 25,
    size: Annotated[str, Option(help="In pixels.")] = "1280x720",
    region: Annotated[str | None, Option(help="left,bottom,right,top in metres.")] = None,
    network: Annotated[str | None, Option(help="Which of several. By default the first.")] = None,
    view: Annotated[
        options.View | None, Option(help="By default the plan, if the model has one.")
    ] = None,
    values: Set = None,
    seed: Seed = None,
    scale: Scale = None,
    units: Units = None,
) -> None:
    """Make a video, or a picture, of a model's run on its plan or its flowchart."""
    from floorflow.cli import jobs

    sight = {"size": options.pixels(size), "region": options.rectangle(region), "network": network}
    settings = options.plan_settings(scale, units, None, None)
    loaded = jobs.model_to_run(model, settings, options.assignments(values))
    jobs.render(
        loaded,
        out,
        start=start,
        end=end,
        seconds=seconds,
        fps=fps,
        seed=seed,
        view=view and view.value,
        **sight,
    )
