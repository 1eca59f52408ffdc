"""From the text of an expression to a syntax tree. Nothing here, or after, runs the text."""

import ast
import re
import warnings
from functools import lru_cache

from netcore.model.units import UNITS

MAX_LENGTH = 200_000
UNIT_PREFIX = "_unit_"
"""Marks a unit written after a number, which a parameter of the same name must not replace."""

_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_NAME = "(?:" + "|".join(sorted(UNITS, key=len, reverse=True)) + r")\b(?!\s*\()"
_UNIT = rf"{_NAME}(?:\s*/\s*{_NAME})?"
_SUGAR = re.compile(
    rf"""(?P<text>"[^"]*"|'[^']*')
    |(?<![\w.])(?P<quantities>(?:{_NUMBER}\s*{_UNIT}\s*)+)
    |(?<![\w.])(?P<percent>{_NUMBER})\s*%(?!\s*[\w(.])
    |(?<![\w.])0+(?=\d)
    |\)\s*(?P<unit>{_UNIT})
    |(?P<per>\bper\b)""",
    re.VERBOSE,
)


class ExpressionError(ValueError):
    pass


@lru_cache(maxsize=4096)
def parse(text: str) -> ast.expr:
    if len(text) > MAX_LENGTH:
        raise ExpressionError(f"An expression may have at most {MAX_LENGTH:,} characters.")
    source = _SUGAR.sub(_spelled_out, " ".join(text.split()))
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(source.strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise ExpressionError(f"Cannot read '{text[:80]}'. {_advice(text)}") from None


def _spelled_out(match: re.Match[str]) -> str:
    """`1 h 30 min` is a sum of products, `uniform(1, 2) min` a product, `3 per h` a quotient."""
    if match["quantities"]:
        terms = re.findall(rf"({_NUMBER})\s*({_UNIT})", match["quantities"])
        return "(" + " + ".join(f"{float(n)!r} * {_marked(unit)}" for n, unit in terms) + ") "
    if match["unit"]:
        return f") * {_marked(match['unit'])}"
    if match["percent"]:
        return repr(float(match["percent"]) / 100)
    return match["text"] or ("/" if match["per"] else "")


def _marked(unit: str) -> str:
    return " / ".join(UNIT_PREFIX + name.strip() for name in unit.split("/"))


def _advice(text: str) -> str:
    if re.fullmatch(r"\d+(:\d+)+", text):
        return "A length of time needs units, as in 1 h 30 min or 90 s."
    if re.search(r"\d,\d", text) and "(" not in text:
        return "Write decimals with a point, and no thousands separator."
    if text.count("(") != text.count(")"):
        return "Its brackets do not match."
    if re.search(r"[^=!<>]=[^=]", text) and "(" not in text:
        return "Compare with ==."
    return "Write a number, a quantity such as 30 s, or a formula such as uniform(2, 5) * min."
