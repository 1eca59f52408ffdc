"""Which resources a queue waits for, and which are kept from other work while it does."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from netcore.results.flowchart import Box
from netcore.results.summary.figures import Figures

_SEIZES = ("Seize", "NetworkSeize")
_RELEASES = ("Release", "NetworkRelease")
_FEEDERS = ("Queue", "GroupQueue")
"""They hold entities until a station ahead can take them."""


class Dependencies:
    def __init__(self, figures: Figures) -> None:
        results = figures.results
        self.resources = figures.resources()
        self._stations = dict.fromkeys(figures.names("queue", "service"))
        self._named = {
            name: tuple(dict.fromkeys(results.waits_for.get(name) or (name,)))
            for name in self._stations
        }
        chart = results.flowchart
        self._boxes = {box.name: box for box in chart.boxes}
        self._next: dict[str, list[str]] = defaultdict(list)
        for link in chart.links:
            if link.kind in ("next", "branch", "visit"):
                self._next[link.start].append(link.end)

    def waited_for(self, block: str) -> list[str]:
        """Empty if the wait is not for a resource, as in a Batch."""
        if (own := self._own(block)) or not self._is(block, _FEEDERS):
            return own
        return self._resources_ahead(block)

    def holding(self, pool: str) -> list[str]:
        """The blocks where entities may wait with a unit of the pool in hand."""
        seizes = [b for b in self._stations if self._is(b, _SEIZES) and pool in self._own(b)]
        reached = self._onwards(seizes, lambda name: self._gives_back(self._boxes[name], pool))
        return [name for name in reached if name in self._stations]

    def blocking(self, resource: str) -> list[str]:
        """The resources whose full queues could keep this one's finished work in place."""
        blocks = (block for block in self._stations if resource in self._own(block))
        return [other for block in blocks for other in self._resources_ahead(block)]

    def _own(self, block: str) -> list[str]:
        return [name for name in self._named[block] if name in self.resources]

    def _is(self, block: str, types: tuple[str, ...]) -> bool:
        return block in self._boxes and self._boxes[block].type in types

    def _resources_ahead(self, block: str) -> list[str]:
        def is_end(name: str) -> bool:
            return name in self._stations and not self._is(name, _FEEDERS)

        stations = filter(is_end, self._onwards([block], is_end))
        return list(dict.fromkeys(name for station in stations for name in self._own(station)))

    def _gives_back(self, box: Box, pool: str) -> bool:
        """A release that names no pool gives back all."""
        named = set(box.note.split(", ")) & set(self.resources)
        return box.type in _RELEASES and (pool in named or not named)

    def _onwards(self, starts: list[str], is_end: Callable[[str], bool]) -> Iterator[str]:
        seen: set[str] = set()
        pending = list(starts)
        while pending:
            for name in self._next[pending.pop()]:
                if name not in seen:
                    seen.add(name)
                    yield name
                    if not is_end(name):
                        pending.append(name)
