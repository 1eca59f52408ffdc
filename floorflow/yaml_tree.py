"""Reads YAML as lists, mappings and texts, with the line of each.

Scalars stay texts, so `No`, `1:30` and `007` mean whatever their key takes them for.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from netcore.errors import InputError
from netcore.model.problems import Key

MAX_BYTES = 5_000_000
MAX_VALUES = 500_000
"""With aliases written out."""
MAX_DEPTH = 40
_STANDARD_TAG = re.compile(r"tag:yaml\.org,2002:\w+")


def read_tree(path: Path) -> tuple[object, dict[Key, int]]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is over {MAX_BYTES:,} bytes, the limit for a model file.")
        root = YAML(typ="safe", pure=True).compose(path.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except MarkedYAMLError as error:
        raise InputError(_explained(path, error)) from None
    except (YAMLError, RecursionError):
        raise InputError(
            f"{path} is not a model file that can be read. Save it as YAML, in UTF-8."
        ) from None
    tree = _Tree(path)
    return None if root is None else tree.value(root, ()), tree.lines


def _explained(path: Path, error: MarkedYAMLError) -> str:
    # An unclosed bracket or quote is noticed late, so point at where it opened.
    unclosed = re.search("flow|quoted|simple key", str(error.context))
    mark = error.context_mark if unclosed and error.context_mark else error.problem_mark
    if "'\\t'" in str(error.problem):
        advice = "Indent with spaces, not tabs."
    elif unclosed:
        advice = "Close its brackets, and put quotes round a value that holds [ ] { } or a colon."
    else:
        advice = "Check the indentation, and put quotes round a value that holds a colon or a *."
    return f"{path}, line {mark.line + 1}: This is not valid YAML ({error.problem}). {advice}"


class _Tree:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.lines: dict[Key, int] = {}

    def value(self, node: Node, key: Key) -> object:
        self.lines.setdefault(key, node.start_mark.line + 1)
        if len(self.lines) > MAX_VALUES or len(key) > MAX_DEPTH:
            limits = f"{MAX_VALUES:,} values, nested {MAX_DEPTH} deep"
            raise self._error(node, f"A model file may hold at most {limits}.")
        if not _STANDARD_TAG.fullmatch(str(node.tag)):
            raise self._error(node, "Model files take no tags; remove the word that starts with !.")
        if isinstance(node, MappingNode):
            return self._mapping(node, key)
        if isinstance(node, SequenceNode):
            items = (item for item, _ in _rejoined([(item, None) for item in node.value], node))
            return [self.value(item, (*key, number)) for number, item in enumerate(items)]
        return None if _is_null(node) else node.value

    def _mapping(self, node: MappingNode, key: Key) -> dict[str, object]:
        mapping: dict[str, object] = {}
        merged: dict[str, object] = {}
        for value, name in _rejoined([(value, name) for name, value in node.value], node):
            if not isinstance(name, ScalarNode):
                raise self._error(node, "A key must be a word; put quotes round what holds { or [.")
            if name.value in mapping:
                raise self._error(name, f"'{name.value}' is given twice; remove one.")
            self.lines[*key, name.value] = name.start_mark.line + 1
            found = self.value(value, (*key, name.value))
            if name.value == "<<" and isinstance(found, dict):
                merged = found
            else:
                mapping[name.value] = found
        return merged | mapping

    def _error(self, node: Node, message: str) -> InputError:
        return InputError(f"{self._path}, line {node.start_mark.line + 1}: {message}")


def _rejoined(
    entries: list[tuple[Node, Node | None]], parent: Node
) -> Iterator[tuple[Node, Node | None]]:
    """Inside { } and [ ], YAML splits `triangular(1, 2, 3)` at its commas. Put it together."""
    pending = entries[::-1]
    while pending:
        value, name = pending.pop()
        while parent.flow_style and pending and _is_open(value):  # type: ignore[attr-defined]
            next_value, next_name = pending[-1]
            piece = next_value if next_name is None else next_name
            if not isinstance(piece, ScalarNode) or not (next_name is None or _is_null(next_value)):
                break
            pending.pop()
            text = f"{value.value}, {piece.value}"
            value = ScalarNode("tag:yaml.org,2002:str", text, value.start_mark)
        yield value, name


def _is_open(node: Node) -> bool:
    plain = isinstance(node, ScalarNode) and not node.style
    return plain and node.value.count("(") > node.value.count(")")


def _is_null(node: Node) -> bool:
    return isinstance(node, ScalarNode) and str(node.tag).endswith(":null")
