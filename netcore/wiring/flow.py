"""Builds the blocks of a flow and links them, with hooks between them where there are any."""

from collections.abc import Callable

from netcore.engine import blocks
from netcore.engine.lines import Station
from netcore.engine.requests import NetworkSeize
from netcore.engine.run import Block, Entity
from netcore.model import blocks as specs
from netcore.wiring.atlas import Atlas
from netcore.wiring.blocks import BlockBuilder
from netcore.wiring.context import Context, Site, named
from netcore.wiring.views import adapted

Call = Callable[[Entity], object]
MEASURED = (blocks.Source, blocks.Sink, blocks.Service, blocks.SelectOutput, NetworkSeize)


class Flow:
    def __init__(self, context: Context, builder: BlockBuilder, atlas: Atlas) -> None:
        self._context = context
        self._atlas = atlas
        self.sites: dict[str, Site] = {}
        self.blocks: dict[str, Block] = {}
        self._entrances: dict[str, Block] = {}
        flow = context.description.flow
        names = context.description.block_names()
        for number, (name, spec) in enumerate(zip(names, flow, strict=True)):
            with context.noting_problems():
                self._add(name, spec, Site(("flow", number), name), builder)
        follower = None
        for name, spec in reversed(context.specs.items()):
            if name in self._entrances:
                with context.noting_problems():
                    self._link(name, spec, follower)
            if not isinstance(spec, specs.Source):
                follower = name

    def _add(self, name: str, spec: specs.Block, site: Site, builder: BlockBuilder) -> None:
        if name in self.sites:
            raise (site / "name").refuse(f"Two blocks are named '{name}'; rename one.")
        self.sites[name] = site
        self.blocks[name] = block = builder.build(spec, site)
        if isinstance(block, MEASURED):
            if name in self._context.parts or name == "system":
                owner = "the whole system" if name == "system" else "a pool"
                raise (site / "name").refuse(f"'{name}' already names {owner}; rename the block.")
            self._context.parts[name] = block
        calls = self._hooks(spec.on_enter, spec.on_exit if isinstance(spec, specs.Sink) else None)
        if isinstance(spec, specs.Shown) and spec.shape is not None:
            calls += self._showing(self._shape_of(spec.shape, site / "shape"))
        self._entrances[name] = self._through(calls, name, block)

    def _link(self, name: str, spec: specs.Block, follower: str | None) -> None:
        block, site = self.blocks[name], self.sites[name]
        hiding = self._showing(None) if isinstance(spec, specs.Shown) and spec.shape else []
        on_enter = spec.on_enter if isinstance(spec, specs.Source) else None
        calls = self._hooks(on_enter, spec.on_exit) + hiding
        if isinstance(block, blocks.SelectOutput):
            key = "conditions" if block.uniform is None else "weights"
            for branch in block.branches:
                branch.target = self._way_to(branch.name, calls, name, site / key / branch.name)
        if isinstance(block, Station) and isinstance(spec, specs.Waiting):
            block.unserved = blocks.Discard(block.run, name)
            if spec.unserved is not None:
                block.unserved = self._way_to(spec.unserved, hiding, name, site / "unserved")
        if isinstance(spec, specs.Sink):
            return
        if (following := spec.next or follower) is not None:
            block.next = self._way_to(following, calls, name, site / "next")
        elif not isinstance(spec, specs.SelectOutput):
            raise site.refuse("This block leads nowhere. End the flow with a Sink, or give `next`.")

    def _way_to(self, target: str, calls: list[Call], owner: str, site: Site) -> Block | None:
        target = named(target, self._context.specs, "block", site)
        if isinstance(self._context.specs[target], specs.Source):
            raise site.refuse(f"'{target}' is a Source, which nothing can enter.")
        entrance = self._entrances.get(target)
        return entrance and self._through(calls, owner, entrance)

    def _through(self, calls: list[Call], owner: str, block: Block) -> Block:
        for call in reversed(calls):
            hook = blocks.Hook(block.run, owner, call)
            hook.next, block = block, hook
        return block

    def _hooks(self, *functions: Callable[..., object] | None) -> list[Call]:
        return [adapted(each, self._context) for each in functions if each is not None]

    def _shape_of(self, written: str, site: Site) -> str:
        places = self._atlas.places((written,), site, at_random=False)
        if not places.nodes:
            raise site.refuse("Name a node.")
        network, nodes = next(iter(places.nodes.items()))
        return network.node_name(nodes[0])

    def _showing(self, node: str | None) -> list[Call]:
        recorder = self._context.run.recorder
        return [] if recorder is None else [lambda entity: recorder.shown_in(entity, node)]
