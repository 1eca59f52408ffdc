"""Writing files whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from netcore.errors import InputError


@contextmanager
def atomic_path(target: Path) -> Iterator[Path]:
    """Yield a scratch path with the target's suffix, which replaces the target on success."""
    scratch = target.with_name(f".{target.stem}.{os.getpid()}{target.suffix}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot write {target}: {error.strerror or error}. Choose another place for it."
        ) from error


def write_text(target: Path, text: str) -> None:
    with atomic_path(target) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="")
