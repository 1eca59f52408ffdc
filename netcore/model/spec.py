"""The base of everything that users write, and the kinds of value that they write in it."""

import re
from collections.abc import Callable, Iterator, Mapping
from numbers import Integral, Real
from os import PathLike, fspath
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    GetPydanticSchema,
    PlainValidator,
    ValidationError,
    model_validator,
)
from pydantic.json_schema import SkipJsonSchema
from pydantic_core import PydanticCustomError, core_schema

from netcore.model.problems import Key, Locator, ModelError, Problem
from netcore.names import suggestion

_ALSO_CALLED = {
    "capacity": ("servers",),
    "count": ("capacity", "servers", "limit"),
    "delay": ("time",),
    "duration": ("time",),
    "patience": ("timeout",),
    "pool": ("resources",),
}
"""What other tools call our keys, where the nearest spelling would mislead."""


def _name(value: object) -> object:
    """Room 101 is a name."""
    if isinstance(value, int) and not isinstance(value, bool):
        return str(value)
    if isinstance(value, str) and not value.strip():
        raise ValueError("A name cannot be empty.")
    return value.strip() if isinstance(value, str) else value


def _metric_name(name: str) -> str:
    if "." in name:
        raise ValueError(f"'{name}' becomes part of metrics' names, so it cannot hold a dot.")
    return name


def _formula(value: object) -> object:
    if isinstance(value, str):
        if re.fullmatch(r"-?(0|[1-9]\d{0,14})(\.\d+)?", text := value.strip()):
            return float(text) if "." in text else int(text)
        return text
    if isinstance(value, Real):
        return int(value) if isinstance(value, Integral) else float(value)
    raise ValueError("A number or an expression is needed here.")


def _expression(value: object) -> object:
    if isinstance(value, Mapping):
        return {str(_name(name)): _single_expression(each) for name, each in value.items()}
    return _single_expression(value)


def _single_expression(value: object) -> object:
    return value if callable(value) else _formula(value)


def _scheduled(value: object) -> object:
    if isinstance(value, Mapping):
        return {str(time).strip(): _formula(each) for time, each in value.items()}
    return _formula(value)


def _way_on(value: object) -> object:
    if isinstance(value, Mapping):
        return {str(_name(name)): _expression(weight) for name, weight in value.items()}
    if not isinstance(name := _name(value), str):
        raise ValueError("A block's name is needed here, or weights as in {a: 3, b: 1}.")
    return name


def _path_text(value: object) -> object:
    return fspath(value) if isinstance(value, PathLike) else value


def _listed(value: object) -> object:
    return [value] if isinstance(value, str | int | float) else value


def _place(value: object) -> object:
    if callable(value):
        return value
    names = _listed(value)
    if not isinstance(names, list | tuple) or not names:
        raise ValueError("A node's name, or a list of names, is needed here.")
    return tuple(str(_name(name)) for name in names)


Name = Annotated[str, BeforeValidator(_name)]
FileName = Annotated[str, BeforeValidator(_path_text)]
PartName = Annotated[Name, AfterValidator(_metric_name)]
Names = Annotated[tuple[Name, ...], BeforeValidator(_listed)]
"""One name or a list."""
Pools = Annotated[tuple[Names, ...], BeforeValidator(_listed)]
"""A pool for each unit. An inner list gives alternatives."""
Formula = Annotated[str | float, PlainValidator(_formula, json_schema_input_type=str | float)]
"""A number, or an expression that is worked out once, before the run."""
Formulas = Annotated[tuple[Formula, ...], BeforeValidator(_listed)]
Single = str | float | Callable[..., Any]
Written = Single | Mapping[str, Single]
_ONE_OR_MANY = str | float | dict[str, str | float]
Expression = Annotated[Written, PlainValidator(_expression, json_schema_input_type=_ONE_OR_MANY)]
"""A number, an expression or in Python a function of the entity; or one for each entity type."""
Scheduled = Annotated[
    str | float | Mapping[str, str | float],
    PlainValidator(_scheduled, json_schema_input_type=_ONE_OR_MANY),
]
"""A Formula, or one for each time from which it holds."""
WayOn = Annotated[
    str | Mapping[str, Written],
    PlainValidator(_way_on, json_schema_input_type=str | dict[str, _ONE_OR_MANY]),
]
"""A block's name, or relative weights by block."""
Hook = SkipJsonSchema[Callable[..., Any] | None]
Place = Annotated[
    tuple[str, ...] | Callable[..., Any],
    PlainValidator(_place, json_schema_input_type=str | list[str]),
]
"""Names or patterns of nodes, `entity.ATTRIBUTE`, or in Python a function of the entity."""

if TYPE_CHECKING:
    from pydantic._internal._model_construction import ModelMetaclass
else:
    ModelMetaclass = type(BaseModel)


class _PlainErrors(ModelMetaclass):
    """Constructors raise our own error. Validation of nested values does not come this way."""

    def __call__(cls, *args: Any, **fields: Any) -> Any:  # noqa: N805
        try:
            return super().__call__(*args, **fields)
        except ValidationError as error:
            locator = Locator(cls.__name__)
            raise ModelError(map(locator.finding, problems_of(error, fields))) from None


class Spec(BaseModel, metaclass=_PlainErrors):
    model_config = ConfigDict(
        frozen=True, extra="forbid", use_attribute_docstrings=True, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        if isinstance(given, Mapping):
            keys = [field.alias or name for name, field in cls.model_fields.items()]
            for key in given:
                if key not in keys:
                    meant = [known for known in _ALSO_CALLED.get(str(key), ()) if known in keys]
                    advice = suggestion(meant[0] if meant else str(key), keys, listed=20)
                    raise at_key(str(key), f"'{key}' is not a key here. {advice}")
        return given


def validated_as(choose: Callable[[Any], type[Spec]]) -> GetPydanticSchema:
    """For a union: only the classes in use get their validators built, which is slow."""

    def validate(given: Any) -> Spec:
        return choose(given).model_validate(given)

    return GetPydanticSchema(lambda *_: core_schema.no_info_plain_validator_function(validate))


def at_most_one(spec: Spec, *keys: str) -> None:
    given = [key for key in keys if getattr(spec, key) not in (None, (), {})]
    if len(given) > 1:
        raise at_key(given[1], f"Give {given[0]} or {given[1]}, not both.")


def at_key(key: str, message: str) -> PydanticCustomError:
    """An error from a whole object's validator that is about one of its keys."""
    return PydanticCustomError("at_key", "{message}", {"key": key, "message": message})


def exactly_one(spec: Spec, *keys: str) -> None:
    values = {key: getattr(spec, key) for key in keys}
    given = [key for key, value in values.items() if value is not None and value is not False]
    if len(given) != 1:
        found = f"not {' and '.join(given)} together" if given else "but has none"
        raise ValueError(f"{type(spec).__name__} needs one of {', '.join(keys)}, {found}.")


def problems_of(error: ValidationError, given: object) -> Iterator[Problem]:
    for detail in error.errors():
        key = _key_in(given, detail["loc"])
        context = detail.get("ctx", {})
        match detail["type"]:
            case "at_key":
                yield Problem((*key, context["key"]), context["message"])
            case "value_error":
                yield Problem(key, str(context["error"]))
            case "missing":
                yield Problem(key, f"The key '{detail['loc'][-1]}' is missing; add it.")
            case "model_type" | "model_attributes_type" | "dict_type":
                yield Problem(key, "Keys with values are needed here, as in {key: value}.")
            case "tuple_type":
                yield Problem(key, "A list is needed here, as in [a, b].")
            case _:
                rule = detail["msg"].replace("Input", "It").split(", unable")[0]
                yield Problem(key, f"{rule}, not {str(detail['input'])[:60]!r}.")


def _key_in(given: Any, location: Key) -> Key:
    """The part of pydantic's location that is in the user's data, without its union tags."""
    key: Key = ()
    for part in location:
        in_list = isinstance(given, list | tuple) and isinstance(part, int)
        if in_list or (isinstance(given, Mapping) and part in given):
            key, given = (*key, part), given[part]
    return key
