"""Builds the blocks of a flow and links them."""

from collections.abc import Mapping

from netcore.engine.branching import Branch, Onward, SelectOutput
from netcore.engine.group_queue import GroupQueue
from netcore.engine.grouping import Reunion, Split
from netcore.engine.run import Block
from netcore.engine.sources import Discard, Sink, Source
from netcore.engine.stations import Station
from netcore.engine.values import ByType, Value
from netcore.model import blocks as specs
from netcore.wiring import lookahead
from netcore.wiring.builders import Kit, build
from netcore.wiring.context import Site, named
from netcore.wiring.junctions import Call, Junctions

MEASURED = (specs.Source, specs.Timed, specs.SelectOutput)
SERVED = "served"
"""The Sink that is added for those with no link to take, where the flow has no single one."""


class Flow:
    def __init__(self, kit: Kit) -> None:
        self._kit = kit
        self._context = context = kit.context
        self.blocks = context.blocks
        self.sites: dict[str, Site] = {}
        self.junctions = Junctions(kit)
        self._matrix: dict[str, dict[str, list[Value | None]]] = {}
        """By block, the weights of its links for each entity type."""
        names = context.description.block_names()
        for number, (name, spec) in enumerate(zip(names, context.description.flow, strict=True)):
            with context.noting_problems():
                self._add(name, spec, Site(("flow", number), name))
        with context.noting_problems():
            self._read_matrices()
        self._groups = [block for block in self.blocks.values() if isinstance(block, GroupQueue)]
        self._followers = _followers(context.specs)
        lookahead.find_gates(self._groups, context, self._followers, self.junctions)
        for name, spec in context.specs.items():
            if name in self.junctions.entrances:
                with context.noting_problems():
                    self._link(self.blocks[name], spec, self.sites[name])
        lookahead.connect_queues(self.blocks.values())
        refusing = self.unserved_sinks()
        for name, block in self.blocks.items():
            if isinstance(block, Sink):
                stated = getattr(context.specs.get(name), "served", None)
                block.serves = False if name in refusing else stated

    def _add(self, name: str, spec: specs.Block, site: Site) -> None:
        if name in self.sites:
            raise (site / "name").refuse(f"Two blocks are named '{name}'; rename one.")
        self.sites[name] = site
        self.blocks[name] = block = build(spec, site, self._kit)
        if isinstance(spec, MEASURED):
            if name in self._context.parts or name == "system":
                owner = "the whole system" if name == "system" else "a pool"
                raise (site / "name").refuse(f"'{name}' already names {owner}; rename the block.")
            self._context.parts[name] = block
        self.junctions.add_entrance(block, spec, site)

    def _read_matrices(self) -> None:
        context = self._context
        for kind, matrix in context.description.routing.items():
            site = Site(("routing", kind), f"routing.{kind}")
            index = context.types[named(kind, context.types, "entity type", site)].index
            for start, row in matrix.items():
                links = self._matrix.setdefault(
                    named(start, context.specs, "block", site / start), {}
                )
                for end, written in row.items():
                    at = site / start / end
                    target = named(end, context.specs, "block", at)
                    weights = links.setdefault(target, [Value(0.0)] * len(context.types))
                    weights[index] = self._kit.quantities.weight(written, at)
                    spec = context.specs[target]
                    if isinstance(spec, specs.Service | specs.Delay) and spec.next is None:
                        self._matrix.setdefault(target, {})

    def _link(self, block: Block, spec: specs.Block, site: Site) -> None:
        junctions, name = self.junctions, block.name
        hiding = junctions.showing(None) if getattr(spec, "shape", None) else []
        on_enter = spec.on_enter if isinstance(spec, specs.Source) else None
        leaving = junctions.hooks(on_enter, spec.on_exit) + hiding
        if isinstance(block, Station) and isinstance(spec, specs.Waiting):
            calls = junctions.hooks(spec.on_unserved) + hiding
            block.unserved = junctions.through(calls, name, self._unserved(spec, site))
        if isinstance(block, GroupQueue):
            for visit in block.visits:
                way = junctions.way(name, visit.name, "visit", site / "visits")
                visit.entrance = junctions.through(hiding, name, way)
        if isinstance(block, SelectOutput):
            self._link_branches(
                block, leaving, site / ("weights" if block.uniform else "conditions")
            )
        if not (isinstance(spec, specs.Sink) or getattr(spec, "weights", None)):
            block.next = junctions.through(leaving, name, self._way_on(spec, site))
        if isinstance(block, Split | Reunion):
            target = getattr(spec, "copies_to", None)
            following = block.next if isinstance(block, Split) else None
            at = site / "copies_to"
            block.copies_to = junctions.way(name, target, "copy", at) if target else following

    def _unserved(self, spec: specs.Waiting, site: Site) -> Block | None:
        if spec.unserved is None:
            return Discard(self._kit.run, site.name)
        return self.junctions.way(site.name, spec.unserved, "unserved", site / "unserved")

    def _way_on(self, spec: specs.Block, site: Site) -> Block | None:
        name, at = site.name, site / "next"
        if name in self._matrix and spec.next is not None:
            raise at.refuse("This block has a row in `routing` too; give one or the other.")
        if name in self._matrix:
            weights = {end: ByType(each) for end, each in self._matrix[name].items()}
            return self._by_weight(weights, site)
        if isinstance(spec.next, Mapping):
            weigh = self._kit.quantities.weight
            return self._by_weight({end: weigh(w, at / end) for end, w in spec.next.items()}, site)
        if spec.next is not None:
            return self.junctions.way(name, spec.next, "next", at)
        if isinstance(spec, specs.Service | specs.ChangeoverStation) and self._groups_of(name):
            return self._onward(name, site, may_leave=False)
        follower = self._followers[name]
        if isinstance(spec, specs.GroupQueue) and follower and self._groups_of(follower):
            raise site.refuse("Give `next`: the block for those who have made all their visits.")
        if follower is None and not isinstance(spec, specs.SelectOutput):
            raise site.refuse("This block leads nowhere. End the flow with a Sink, or give `next`.")
        return None if follower is None else self.junctions.way(name, follower, "next", at)

    def _by_weight(self, weights: Mapping[str, Value], site: Site) -> Block:
        branches = [Branch(target, weight) for target, weight in weights.items()]
        uniform = self._kit.quantities.uniform(site / "next")
        router = SelectOutput(self._kit.run, site.name, branches, uniform)
        self._link_branches(router, [], site / "next")
        return router

    def _link_branches(self, block: SelectOutput, calls: list[Call], site: Site) -> None:
        junctions, name = self.junctions, block.name
        for branch in block.branches:
            way = junctions.way(name, branch.name, "branch", site / branch.name)
            branch.target = junctions.through(calls, name, way)
        owner = self.blocks[name]
        made = owner.kinds if isinstance(owner, Source) else None
        for kind in made or self._context.types.values():
            weights = [branch.value.for_type(kind.index) for branch in block.branches]
            if block.uniform is None or any(w.is_fixed() and w.constant for w in weights):
                continue
            if made is None:
                block.next = junctions.through(
                    calls, name, self._onward(name, site, may_leave=True)
                )
                return
            if all(weight.is_fixed() for weight in weights):
                raise site.refuse(f"No link from this Source has a weight for '{kind.name}'.")

    def _groups_of(self, name: str) -> list[GroupQueue]:
        return [group for group in self._groups if any(v.name == name for v in group.visits)]

    def _onward(self, name: str, site: Site, may_leave: bool) -> Block:
        onward = Onward(self._kit.run, name)
        groups = self._groups if may_leave else self._groups_of(name)
        onward.returns = [(g, self.junctions.way(name, g.name, "next", site)) for g in groups]
        if may_leave:
            onward.next = self.junctions.way(name, self._sink_for_the_served(), "next", site)
        return onward

    def _sink_for_the_served(self) -> str:
        flow = self._context.specs
        refusals = {getattr(spec, "unserved", None) for spec in flow.values()}
        sinks = [
            name
            for name, spec in flow.items()
            if isinstance(spec, specs.Sink) and name not in refusals and spec.served is not False
        ]
        if len(sinks) == 1:
            return sinks[0]
        if SERVED not in self.blocks:
            self._add(SERVED, specs.Sink(), Site(("flow",), SERVED))
        return SERVED

    def unserved_sinks(self) -> set[str]:
        """Those that say so, and those that only unserved exits lead to."""
        reached = {n for n, spec in self._context.specs.items() if isinstance(spec, specs.Source)}
        links = [link for link in self.junctions.meters if link.kind != "unserved"]
        while more := {link.end for link in links if link.start in reached} - reached:
            reached |= more
        sinks = (name for name, block in self.blocks.items() if isinstance(block, Sink))
        stated = {name: getattr(self._context.specs.get(name), "served", None) for name in sinks}
        return {
            n for n, served in stated.items() if not (n in reached if served is None else served)
        }


def _followers(flow: Mapping[str, specs.Block]) -> dict[str, str | None]:
    """For each block, the next in the list that is not a Source."""
    followers: dict[str, str | None] = {}
    follower = None
    for name, spec in reversed(list(flow.items())):
        followers[name] = follower
        follower = follower if isinstance(spec, specs.Source) else name
    return followers
