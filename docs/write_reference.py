"""Writes reference.md from the declarations of the blocks and the other parts of a model."""

import inspect
from pathlib import Path
from typing import Literal, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

import floorflow as ff
from netcore.model.blocks import KINDS, Block, Waiting

HEAD = """\
# Reference

Every key of a model file. In Python they are the keywords of the class with the same name.
[Models](models.md) explains expressions and units.
"""
PARTS = (ff.Plan, ff.RunSettings, ff.ResourcePool, ff.NetworkResourcePool, ff.Shift, ff.Breakdown)
MORE_PARTS = (ff.Access, ff.Table, ff.ChangeoverServer)


def reference() -> str:
    sections = [_section("The model", "The keys at the top of a file.", _fields(ff.Model))]
    sections += [_section(p.__name__, _about(p), _fields(p)) for p in (*PARTS, *MORE_PARTS)]
    sections.append(_section("All blocks", _about(Block), _fields(Block)))
    sections.append(_section("Blocks with a queue", _about(Waiting), _without(Waiting, Block)))
    for block in KINDS.values():
        waits = issubclass(block, Waiting)
        about = _about(block) + " It has [a queue](#blocks-with-a-queue)." * waits
        sections.append(
            _section(block.__name__, about, _without(block, Waiting if waits else Block))
        )
    return "\n".join([HEAD, *sections])


def _fields(spec: type[BaseModel]) -> dict[str, FieldInfo]:
    spec.model_rebuild()
    return {field.alias or name: field for name, field in spec.model_fields.items()}


def _without(spec: type[BaseModel], base: type[BaseModel]) -> dict[str, FieldInfo]:
    return {k: field for k, field in _fields(spec).items() if k not in (*base.model_fields, "type")}


def _about(spec: type[BaseModel]) -> str:
    return inspect.getdoc(spec) or ""


def _section(title: str, about: str, fields: dict[str, FieldInfo]) -> str:
    rows = [f"| `{key}` | {_default(field)} | {_meaning(field)} |" for key, field in fields.items()]
    table = ["", "| Key | Default | Meaning |", "|---|---|---|", *rows] if rows else []
    return "\n".join([f"## {title}", "", about, *table, ""])


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    if field.default_factory or field.default in (None, (), ""):
        return ""
    return f"`{str(field.default).lower() if isinstance(field.default, bool) else field.default}`"


def _meaning(field: FieldInfo) -> str:
    kinds = (field.annotation, *get_args(field.annotation))
    choices = [f"`{c}`" for kind in kinds if get_origin(kind) is Literal for c in get_args(kind)]
    listed = f" One of {', '.join(choices)}." if choices else ""
    return " ".join((field.description or "").split()) + listed


if __name__ == "__main__":
    Path(__file__).with_name("reference.md").write_text(reference(), encoding="utf-8")
