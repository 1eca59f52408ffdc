"""Model files."""

from pathlib import Path
from typing import Any

from pydantic import ValidationError

from floorflow.model import Model
from floorflow.plans import File
from floorflow.yaml_tree import read_tree
from netcore.errors import InputError
from netcore.model.problems import Locator, ModelError
from netcore.model.spec import problems_of

FORMAT_VERSION = 1
PLAN_SUFFIXES = (".dxf", ".svg", ".svgz", ".dwg")


def load_model(file: File, **plan_settings: Any) -> Model:
    """The model in a YAML file, with its plans read and its names and values checked.

    Keywords such as `scale` and `units` replace the import settings in the file.
    """
    model = open_model(Path(file), plan_settings)
    model.validate_names()
    return model


def open_model(path: Path, plan_settings: dict[str, Any]) -> Model:
    """Checks only the file's form, so that a model with wrong names can still be looked at."""
    if path.suffix.lower() in PLAN_SUFFIXES:
        raise InputError(f"{path} is a drawing, not a model. `floorflow init {path}` writes one.")
    tree, lines = read_tree(path)
    locator = Locator(str(path), lines)
    fields = {"title": path.stem, **_fields_of(tree, locator)}
    if "plan" in fields:
        fields["plan"] = _with_settings(fields["plan"], plan_settings)
    if isinstance(networks := fields.get("networks"), dict):
        fields["networks"] = {n: _with_settings(p, plan_settings) for n, p in networks.items()}
    try:
        model = Model.model_validate(fields)
    except ValidationError as error:
        raise ModelError(map(locator.finding, problems_of(error, fields))) from None
    model._locator, model._folder = locator, path.parent
    return model


def _fields_of(tree: object, locator: Locator) -> dict[str, Any]:
    if not isinstance(tree, dict) or "floorflow" not in tree:
        state = "is empty" if tree is None else "has no line `floorflow: 1`"
        raise InputError(
            f"{locator.file} {state}. A model file starts with `floorflow: {FORMAT_VERSION}`; "
            "`floorflow init PLAN` writes one to start from."
        )
    if tree["floorflow"] != str(FORMAT_VERSION):
        raise InputError(
            f"{locator.where(('floorflow',))}: The file is in format {tree['floorflow']}, and "
            f"this floorflow reads format {FORMAT_VERSION}. Upgrade floorflow, or mend the number."
        )
    # A heading with nothing under it is as good as none.
    return {key: value for key, value in tree.items() if key != "floorflow" and value is not None}


def _with_settings(plan: object, settings: dict[str, Any]) -> object:
    plan = {"file": plan} if isinstance(plan, str) else plan
    if not isinstance(plan, dict):
        return plan
    if isinstance(plan.get("file"), str):
        plan = {**plan, "file": plan["file"].replace("\\", "/")}
    given = {key: value for key, value in settings.items() if value}
    scales = {"scale": None, "units": None} if given.keys() & {"scale", "units"} else {}
    return {**plan, **scales, **given}
