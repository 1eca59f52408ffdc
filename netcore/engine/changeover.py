"""Parallel servers, each set up for one entity type at a time, behind one group queue."""

from __future__ import annotations

from typing import Final

from netcore.engine.clock import COMPLETION, Action
from netcore.engine.lines import Line, Waiter
from netcore.engine.run import Block, Entity, Run
from netcore.engine.services import Servers, Work
from netcore.engine.stations import Seat
from netcore.engine.tallies import Level, Measures
from netcore.engine.values import Value

IDLE: Final = 0
SERVING: Final = 1
CHANGING: Final = 2


class Server(Action):
    """Fires when its changeover ends. Types are given by their index."""

    def __init__(self, station: ChangeoverStation, name: str, time: Value, set_up: int) -> None:
        super().__init__()
        self.station = station
        self.name = name
        self.time = time
        self.changeovers: dict[tuple[int, int], Value] = {}
        self.places = 0.0
        self.set_up = set_up
        self.target = set_up
        self.state = IDLE
        self.waiters: list[Waiter] = []
        self.busy = Level(station.clock)

    def aim_at(self, kind: float) -> None:
        self.target = int(kind)
        self.station.clock.defer(self.station)

    def accepts(self, kind: int) -> bool:
        return self.set_up == kind and self.target == kind and self.state != CHANGING

    def change_over(self) -> None:
        station = self.station
        station.run.current = station
        time = self.changeovers[self.set_up, self.target].of(None)
        self.set_up = self.target
        station.changeovers += 1
        if time:
            self.state = CHANGING
            station.changing.add(1.0)
            station.clock.after(time, self, COMPLETION)

    def fire(self) -> None:
        self.state = IDLE
        self.station.changing.add(-1.0)
        self.station.clock.defer(self.station)


class ChangeoverStation(Servers):
    """Its queue figures cover the group queue and the servers' own; its limit, only the first."""

    def __init__(self, run: Run, name: str, servers: int, work: Work) -> None:
        super().__init__(run, name, servers, work)
        self.members: list[Server] = []
        self.changing = Level(run.clock)
        self.changeovers = 0
        self._lines = [Line() for _ in run.type_names]
        self._placed: dict[Waiter, Server] = {}

    def enter(self, entity: Entity) -> Block | None:
        self.join(entity)
        return None

    def could_start(self, entity: Entity) -> bool:
        server = self._server_for(entity.type.index)
        return server is not None and server.state == IDLE

    def can_start(self, entity: Entity) -> bool:
        return self._lines[entity.type.index].first() is None and self.could_start(entity)

    def free_starts(self) -> float:
        return float(len([server for server in self.members if server.state == IDLE]))

    def put(self, waiter: Waiter) -> None:
        self._lines[waiter.entity.type.index].add(waiter)
        self.clock.defer(self)

    def waiters(self) -> list[Waiter]:
        return [*self._placed, *[waiter for line in self._lines for waiter in line.waiters()]]

    def places_taken(self) -> float:
        return self.queue.value - len(self._placed)

    def takes_a_place(self, waiter: Waiter) -> bool:
        return waiter.waiting and waiter not in self._placed

    def remove(self, waiter: Waiter, why: str) -> None:
        if waiter in self._placed:
            self._placed.pop(waiter).waiters.remove(waiter)
            self.clock.defer(self)
        super().remove(waiter, why)

    def serve(self) -> None:
        for server in self.members:
            if server.target != server.set_up:
                self._send_back(server)
                if server.state == IDLE:
                    server.change_over()
            elif server.state == IDLE and server.waiters:
                self._start_on(server, server.waiters[0])
        # A server takes one type, so the types' lines never compete.
        for kind, line in enumerate(self._lines):
            self._offer_from(line, kind)

    def _send_back(self, server: Server) -> None:
        while server.waiters:
            waiter = server.waiters.pop()
            del self._placed[waiter]
            self._lines[waiter.entity.type.index].add(waiter)

    def _offer_from(self, line: Line, kind: int) -> None:
        while True:
            server = self._server_for(kind)
            waiter = None if server is None else line.pop()
            if server is None or waiter is None:
                return
            if server.state == IDLE:
                self._start_on(server, waiter)
            else:
                server.waiters.append(waiter)
                self._placed[waiter] = server

    def _server_for(self, kind: int) -> Server | None:
        """The first idle one that accepts the type, or else the one with the fewest waiting."""
        best: Server | None = None
        for server in self.members:
            if server.accepts(kind):
                if server.state == IDLE:
                    return server
                waiting = len(server.waiters)
                if waiting < server.places and (best is None or waiting < len(best.waiters)):
                    best = server
        return best

    def _start_on(self, server: Server, waiter: Waiter) -> None:
        waiter.entity.note(self, server)
        self.admit(waiter)

    def begin(self, entity: Entity) -> Block | None:
        server: Server = entity.noted(self)
        server.state = SERVING
        server.busy.add(1.0)
        self.busy.add(1.0)
        self.work.begin(entity, server.time)
        return None

    def resume(self, entity: Entity) -> Block | None:
        server: Server = entity.take_note(self)
        server.busy.add(-1.0)
        self.busy.add(-1.0)
        self.kept.add(1.0)
        self.hand_on(entity, Seat(self, [], self.members.index(server)))
        return None

    def vacate(self, seat: Seat) -> None:
        self.kept.add(-1.0)
        self.members[seat.server].state = IDLE
        self.clock.defer(self)

    def reset(self) -> None:
        super().reset()
        self.changing.reset()
        self.changeovers = 0
        for server in self.members:
            server.busy.reset()

    def measures(self) -> Measures:
        measures = super().measures()
        measures["changing"] = self.changing.mean() / self.servers
        measures["idle"] = max(0.0, measures["idle"] - measures["changing"])
        measures["changeovers"] = float(self.changeovers)
        for server in self.members:
            measures[f"unit_{server.name}_utilization"] = server.busy.mean()
        return measures
