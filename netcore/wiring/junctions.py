"""The ways into and between blocks, with hooks and meters on them where any are wanted."""

from collections.abc import Callable
from typing import Any

from netcore.engine import blocks
from netcore.engine.run import Block, Entity
from netcore.model import blocks as specs
from netcore.results.flowchart import Link
from netcore.wiring.builders import Kit
from netcore.wiring.context import Site, named
from netcore.wiring.views import as_hook

Call = Callable[[Entity], object]


class Junctions:
    def __init__(self, kit: Kit) -> None:
        self._kit = kit
        self._context = kit.context
        self.entrances: dict[str, Block] = {}
        self.meters: dict[Link, list[blocks.Meter]] = {}
        """Every link has an entry, but meters only in a survey."""

    def add_entrance(self, block: Block, spec: specs.Block, site: Site) -> None:
        calls: list[Call] = []
        if (watcher := self._kit.run.watcher) and self._context.replication.keep != "survey":
            calls.append(lambda entity: watcher.happened(entity, "enter"))
        calls += self.hooks(spec.on_enter, spec.on_exit if isinstance(spec, specs.Sink) else None)
        if shape := getattr(spec, "shape", None):
            calls += self.showing(self._node_of(shape, site / "shape"))
        self.entrances[block.name] = self.through(calls, block.name, block)

    def call_first(self, name: str, call: Call) -> None:
        """Only links that are made after this go through it."""
        self.entrances[name] = self.through([call], name, self.entrances[name])

    def way(self, owner: str, target: str, kind: Any, site: Site) -> Block | None:
        """None if the target could not be built."""
        if target not in self.entrances:
            target = named(target, self._context.specs, "block", site)
        if isinstance(self._context.specs.get(target), specs.Source):
            raise site.refuse(f"'{target}' is a Source, which nothing can enter.")
        meters = self.meters.setdefault(Link(owner, target, kind), [])
        entrance = self.entrances.get(target)
        if entrance is None or self._context.replication.keep != "survey":
            return entrance
        meters.append(blocks.Meter(self._kit.run, owner))
        meters[-1].next = entrance
        return meters[-1]

    def through(self, calls: list[Call], owner: str, block: Any) -> Any:
        for call in reversed(calls) if block is not None else ():
            hook = blocks.Hook(block.run, owner, call)
            hook.next, block = block, hook
        return block

    def hooks(self, *functions: Callable[..., object] | None) -> list[Call]:
        return [as_hook(each, self._context) for each in functions if each is not None]

    def showing(self, node: str | None) -> list[Call]:
        watcher = self._kit.run.watcher
        return [] if watcher is None else [lambda entity: watcher.shown_in(entity, node)]

    def _node_of(self, written: str, site: Site) -> str:
        places = self._kit.atlas.places((written,), site, at_random=False)
        if not places.nodes:
            raise site.refuse("Name a node.")
        network, nodes = next(iter(places.nodes.items()))
        return network.node_name(nodes[0])
