"""Folds runs of steps, and gives each tile its text and its size."""

from collections import Counter
from collections.abc import Collection, Mapping

from netcore.results.flowchart import Box, Flowchart, Link

from .. import lettering
from .diagram import Room, Text, Tile
from .kinds import is_step, kind_of

PADDING = 9
ICON, SMALL_ICON, ICON_GAP = 17, 13, 7
TITLE, NOTE = 14, 11
"""Sizes of text."""
LEADING = 1.3
WIDEST_TEXT = 165
LEAST_HEIGHT = 44
MOST_ICONS = 6
SHORT_CHART = 12
"""Blocks. A chart of no more is shown unfolded."""


def folded(chart: Flowchart, keep: Collection[str]) -> list[tuple[Box, ...]]:
    """The blocks in groups: each is one block, or an unbranched run of steps not in `keep`."""
    if len(chart.boxes) <= SHORT_CHART:
        return [(box,) for box in chart.boxes]
    steps = {box.name: box for box in chart.boxes if is_step(box) and box.name not in keep}
    ways_out = Counter(link.start for link in chart.links)
    ways_in = Counter(link.end for link in chart.links)
    following = {
        start: end
        for start, end, _ in chart.links
        if start in steps and end in steps and ways_out[start] == ways_in[end] == 1
    }
    followers = set(following.values())
    runs = {box.name: [box] for box in chart.boxes if box.name not in followers}
    for run in runs.values():
        while run[-1].name in following:
            run.append(steps[following[run[-1].name]])
    # A closed ring of steps has no first, and stays unfolded.
    taken = {box.name for run in runs.values() for box in run[1:]}
    return [tuple(runs.get(box.name, [box])) for box in chart.boxes if box.name not in taken]


def shown_links(chart: Flowchart, tiles: Collection[Tile]) -> list[Link]:
    """Those that need an arrow of their own."""
    firsts, lasts = ({tile.boxes[end].name for tile in tiles} for end in (0, -1))
    visits = {(link.end, link.start) for link in chart.links if link.kind == "visit"}
    return [
        link
        for link in dict.fromkeys(chart.links)
        if link.start in lasts and link.end in firsts
        if link.kind in ("visit", "unserved") or (link.start, link.end) not in visits
    ]


def tile_for(boxes: tuple[Box, ...], caption: str, rooms: Mapping[str, Room]) -> Tile:
    room = Room(*map(max, zip(*(rooms.get(box.name, Room()) for box in boxes), strict=True)))
    if len(boxes) > 1:
        lines = [Text(f"{len(boxes)} steps", NOTE)]
        icons = min(len(boxes), MOST_ICONS) * (SMALL_ICON + ICON_GAP) - ICON_GAP
        width, height = max(icons, lettering.width(*lines[0])), SMALL_ICON + 4 + NOTE * LEADING
    else:
        lines = _text_of(boxes[0], caption)
        width = ICON + ICON_GAP + max(lettering.width(*line) for line in lines)
        height = sum(line.size * LEADING for line in lines)
    width = max(width + 2 * PADDING + 2, room.width)
    height = max(height + 1.4 * PADDING + room.floor, LEAST_HEIGHT)
    return Tile(boxes, tuple(lines), round(width), round(height), room)


def _text_of(box: Box, caption: str) -> list[Text]:
    if is_step(box):
        lines = [Text(kind_of(box).step, TITLE - 2)]
    else:
        lines = _wrapped(box.name, TITLE, bold=True)
    note = box.note or (box.type if box.named else "")
    if note:
        lines.append(Text(lettering.shortened(note, NOTE, WIDEST_TEXT), NOTE))
    for line in caption.splitlines():
        lines += _wrapped(line, NOTE, bold=True)
    return lines


def _wrapped(text: str, size: float, bold: bool) -> list[Text]:
    """On one line or two; what two do not hold is cut from the middle of the second."""
    words = lettering.printable(text).split(" ")
    count = len(words)
    while count > 1 and lettering.width(" ".join(words[:count]), size, bold) > WIDEST_TEXT:
        count -= 1
    lines = [words[:count], words[count:]]
    return [
        Text(lettering.shortened(" ".join(line), size, WIDEST_TEXT, bold), size, bold)
        for line in lines
        if line
    ]
