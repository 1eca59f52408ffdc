"""A checksum inside each file that `import` writes, to tell its own untouched output from work."""

import hashlib
import re
from pathlib import Path

from netcore.files import atomic_path

_XML = (rb"\Z", b"<!-- floorflow-checksum: %s -->\n")
_JSON = (rb"\s*\}\s*\Z", b', "floorflow-checksum": "%s"')
_PLACES = {
    ".json": _JSON,
    ".geojson": _JSON,
    ".svg": _XML,
    ".graphml": _XML,
    ".dxf": (rb"(?<=\n) *0\r?\nEOF\s*\Z", b"999\nfloorflow-checksum: %s\n"),
}
"""By suffix: what the seal goes before, and its form, which that format's readers pass over."""
_TAIL = 300
"""Bytes. The seal and its place lie within so many of the end."""


def seal(file: Path) -> None:
    if (sealed := _sealed(file.read_bytes(), file.suffix)) is not None:
        with atomic_path(file) as scratch:
            scratch.write_bytes(sealed)


def holds_work(file: Path) -> bool:
    """Is it anything but a picture, an empty file, or one that is just as it was sealed?"""
    if file.suffix.lower() not in _PLACES or not file.is_file():
        return False
    try:
        content = file.read_bytes()
    except OSError:
        return True
    checksums = re.findall(rb"floorflow-checksum\W+([0-9a-f]{32})", content[-_TAIL:])
    if not checksums:
        return bool(content)
    before, _, after = content.rpartition(_form(file.suffix, content) % checksums[-1])
    return _sealed(before + after, file.suffix) != content


def _sealed(content: bytes, suffix: str) -> bytes | None:
    if suffix.lower() not in _PLACES:
        return None
    place = re.compile(_PLACES[suffix.lower()][0]).search(content, max(len(content) - _TAIL, 0))
    if place is None:
        return None
    mark = _form(suffix, content) % hashlib.sha256(content).hexdigest()[:32].encode()
    return content[: place.start()] + mark + content[place.start() :]


def _form(suffix: str, content: bytes) -> bytes:
    """With the file's own line ends."""
    form = _PLACES[suffix.lower()][1]
    return form.replace(b"\n", b"\r\n") if b"\r\n" in content[:_TAIL] else form
