"""Builds the pools: their units, crews, working hours and breakdowns."""

from collections.abc import Callable, Iterator

from netcore.engine import units
from netcore.engine.amounts import Amount
from netcore.engine.clock import Fault
from netcore.engine.failures import Failures
from netcore.engine.network import Network, checked_speed
from netcore.engine.pools import Crew, Pool
from netcore.engine.requests import Requests
from netcore.engine.tasks import NEVER, RESAMPLE, RESTART, RESUME
from netcore.engine.units import Unit
from netcore.layout.layout import Layout
from netcore.layout.network import Node
from netcore.layout.routing import Rules
from netcore.model import blocks
from netcore.model import pools as specs
from netcore.model.spec import Written
from netcore.model.units import SPEED, TIME
from netcore.names import matching
from netcore.wiring.atlas import Atlas
from netcore.wiring.context import Site
from netcore.wiring.looks import pool_look
from netcore.wiring.quantities import Quantities
from netcore.wiring.timetables import Timetable, Timetables
from netcore.wiring.views import UnitView, unit_view

MAX_UNITS = 1_000_000
POLICIES = {"finish": NEVER, "resume": RESUME, "restart": RESTART, "resample": RESAMPLE}
_KINDS = {"static": units.STATIC, "moving": units.MOVING, "portable": units.PORTABLE}
_ONE_POINT = Layout((Node("", ((0.0, 0.0),)),), ())

Fitter = Callable[[Unit, int], None]
"""Completes a new unit, given its place in its crew."""


class Pools:
    def __init__(self, quantities: Quantities, atlas: Atlas, timetables: Timetables) -> None:
        self._quantities = quantities
        self._atlas = atlas
        self._timetables = timetables
        self._context = context = quantities.context
        self._nowhere = Network(context.run, "", _ONE_POINT)
        self._queues = self._shared_queues()
        self.by_name: dict[str, Pool] = {}
        for name, spec in context.description.resources.items():
            with context.noting_problems():
                self.by_name[name] = context.parts[name] = pool = self._new(name, spec)
                self.fill(pool, spec, Site(("resources", name), name))

    def own_pool(self, name: str) -> Pool:
        """For a Service's own servers."""
        return Pool(name, units.ORDINARY, self._nowhere, Requests(self._context.run))

    def fill(self, pool: Pool, spec: specs.Pool, site: Site, size_key: str = "capacity") -> None:
        pool.is_observed = self._context.replication.keep != "metrics"
        if isinstance(spec, specs.ResourcePool) and spec.amount is not None:
            schedule = self._timetables.schedule(spec.amount, site / "amount", self._amount)
            self._timetables.follow(schedule, Crew(pool).staff)
            pool.most = schedule.most
            return
        pool.reports_each_unit = spec.by_unit
        homes, ways, fitters = (
            [0],
            self._nowhere.ways(Rules()),
            list(self._fitters(pool, spec, site)),
        )
        if isinstance(spec, specs.NetworkResourcePool):
            homes = self._atlas.nodes(spec.home, pool.network, site / "home")
            ways = self._atlas.ways(pool.network, pool.name, spec.width, site)

        def make_unit(crew: Crew) -> Unit:
            place = len(crew.units)
            unit = Unit(crew, len(pool.units) + 1, ways, homes[place % len(homes)])
            for fit in fitters:
                fit(unit, place)
            if pool.run.watcher is not None:
                pool.run.watcher.unit_added(unit)
            return unit

        pool.make_unit = make_unit
        timetables = list(self._staffing(spec, site, size_key, len(homes)))
        try:
            for timetable in timetables:
                crew = Crew(pool)
                pool.enlarge(crew, int(timetable.most))
                self._timetables.follow(timetable, crew.staff)
        except Fault as fault:
            raise site.refuse(f"For one unit {fault}.") from None
        pool.most = float(len(pool.units))

    def _shared_queues(self) -> dict[str, Requests]:
        """By pool. Those that are ever asked for together share one."""
        names = self._context.description.resources
        queues = {name: Requests(self._context.run) for name in names}
        for spec in self._context.description.flow:
            if isinstance(spec, blocks.Seizing):
                entries = (*getattr(spec, "resources", ()), tuple(getattr(spec, "amounts", ())))
                asked = [found for entry in entries for n in entry for found in matching(n, names)]
                joined = {queues[name] for name in asked}
                queues |= {name: queues[asked[0]] for name in names if queues[name] in joined}
        return queues

    def _new(self, name: str, spec: specs.Pool) -> Pool:
        if not isinstance(spec, specs.NetworkResourcePool):
            if getattr(spec, "amount", None) is None:
                return Pool(name, units.ORDINARY, self._nowhere, self._queues[name])
            return Amount(name, self._nowhere, self._queues[name], self._nowhere.ways(Rules()))
        network = self._atlas.network(spec.network, Site(("resources", name), name))
        pool = Pool(name, _KINDS[spec.kind], network, self._queues[name])
        pool.look = spec.look or pool_look(name, spec.kind)
        pool.goes_home = spec.on_release == "home"
        pool.finishes_return = spec.finish_return
        pool.chooses_nearest = spec.choose == "nearest"
        return pool

    def _staffing(
        self, spec: specs.Pool, site: Site, size_key: str, default: int
    ) -> Iterator[Timetable]:
        """For each crew."""
        for name, shift in spec.shifts.items():
            at = site / "shifts" / name
            size = self._size(shift.capacity, at / "capacity")
            yield self._timetables.hours(shift.hours, at / "hours", size)
        if not spec.shifts:
            written = default if spec.capacity is None else spec.capacity
            sizes = self._timetables.schedule(written, site / size_key, self._size)
            hours = self._timetables.hours
            yield sizes if spec.hours is None else hours(spec.hours, site / "hours", sizes.initial)

    def _size(self, written: str | float, site: Site) -> float:
        return float(self._quantities.whole(written, site, most=MAX_UNITS))

    def _amount(self, written: str | float, site: Site) -> float:
        amount = self._quantities.constant(written, site)
        if not 0 <= amount < 1e300:
            raise site.refuse(f"An amount must be 0 or more, not {amount:g}.")
        return amount

    def _fitters(self, pool: Pool, spec: specs.Pool, site: Site) -> Iterator[Fitter]:
        if isinstance(spec, specs.NetworkResourcePool):
            yield self._movement(spec, site)
        if spec.unit_class is not None or spec.attributes:
            yield self._own_attributes(spec, site)
        if spec.breakdown is not None:
            pool.is_observed |= spec.breakdown.counting == "busy"
            yield self._failures(spec.breakdown, site / "breakdown")

    def _movement(self, spec: specs.NetworkResourcePool, site: Site) -> Fitter:
        def drawn(written: Written | None, key: str) -> Callable[[], float]:
            if written is None:
                return lambda: 0.0
            speed = self._quantities.value(written, site / key, SPEED, per_entity=False)
            return lambda: checked_speed(speed.of(None))

        speed, loaded_speed = drawn(spec.speed, "speed"), drawn(spec.loaded_speed, "loaded_speed")

        def fit(unit: Unit, place: int) -> None:
            unit.speed, unit.loaded_speed = speed(), loaded_speed()
            unit.spot = spec.spots[place] if place < len(spec.spots) else None

        return fit

    def _own_attributes(self, spec: specs.Pool, site: Site) -> Fitter:
        kind = spec.unit_class or UnitView
        if not issubclass(kind, UnitView):
            raise (site / "unit_class").refuse("It must be a subclass of ff.Unit.")
        values = {}
        for name, written in spec.attributes.items():
            at = site / "attributes" / name
            if hasattr(UnitView, name) or name in ("idle", "capacity") or not written:
                raise at.refuse(f"Give '{name}' a value, under a name that units do not have.")
            values[name] = [self._quantities.attribute(w, at, per_entity=False) for w in written]

        def fit(unit: Unit, place: int) -> None:
            own = {name: each[(unit.number - 1) % len(each)](None) for name, each in values.items()}
            vars(unit_view(unit, kind)).update(own)

        return fit

    def _failures(self, spec: specs.Breakdown, site: Site) -> Fitter:
        every = self._quantities.value(spec.every, site / "every", TIME, per_entity=False)
        repair = self._quantities.value(spec.repair, site / "repair", TIME, per_entity=False)
        if every.is_fixed() and not every.constant:
            raise (site / "every").refuse("The time between failures must be more than 0.")

        def fit(unit: Unit, place: int) -> None:
            by_use = spec.counting == "busy"
            unit.failures = Failures(unit, every, repair, POLICIES[spec.interrupt], by_use)

        return fit
