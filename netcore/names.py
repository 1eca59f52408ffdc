"""Matching the names that users type against the names that exist."""

import difflib
import re
import unicodedata
from collections.abc import Iterable


def folded(name: str) -> str:
    """The name without case and spacing."""
    return "".join(unicodedata.normalize("NFKC", name).split()).casefold()


def matching(pattern: str, names: Iterable[str]) -> list[str]:
    """The exact name; or else those equal but for case and spacing, where `*` is any text."""
    names = list(names)
    if pattern in names:
        return [pattern]
    if "*" not in pattern:
        wanted = folded(pattern)
        return [name for name in names if folded(name) == wanted]
    # `Exam *` is meant for "Exam 1" and "Exam1", not for "Examination".
    word_end = "(?![^\\W\\d_])" if re.search(r"[^\W\d_]\s+\*", pattern) else ""
    pieces = re.split(r"\*+", pattern)
    strict = re.compile(".*".join(re.escape(_spaced(piece)) for piece in pieces))
    loose = re.compile(f"{word_end}.*".join(re.escape(folded(piece)) for piece in pieces))
    found = (n for n in names if strict.fullmatch(_spaced(n)) or loose.fullmatch(folded(n)))
    return sorted(found, key=natural_order)


def natural_order(name: str) -> list[tuple[int, str]]:
    """A sort key that puts "Exam 2" before "Exam 10"."""
    parts = re.split(r"([0-9]+)", name.casefold())
    return [(int(part), "") if index % 2 else (0, part) for index, part in enumerate(parts)]


def suggestion(name: str, names: Iterable[str], listed: int = 8) -> str:
    """A sentence that offers the nearest name, or else the first few."""
    by_fold = {folded(known): known for known in names}
    if nearest := difflib.get_close_matches(folded(name), by_fold, n=1):
        return f"Did you mean '{by_fold[nearest[0]]}'?"
    known = sorted(by_fold.values(), key=natural_order)
    if not known:
        return "None is defined."
    more = f" and {len(known) - listed} more" if len(known) > listed else ""
    return f"Choose from: {', '.join(known[:listed])}{more}."


def _spaced(text: str) -> str:
    return re.sub(r"\s+", " ", unicodedata.normalize("NFKC", text)).casefold()
