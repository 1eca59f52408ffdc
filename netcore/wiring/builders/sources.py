"""Sources and sinks."""

from collections.abc import Sequence

from netcore.engine.run import Block
from netcore.engine.sources import MOST_AT_ONCE, Row, Sink, Source
from netcore.engine.values import Computed, Drawn
from netcore.model import blocks as specs
from netcore.model.arrivals import Arrival
from netcore.model.distributions import exponential
from netcore.model.terms import apply
from netcore.model.units import RATE, TIME
from netcore.wiring.builders.kit import Kit, build
from netcore.wiring.context import Site
from netcore.wiring.timetables import Timetable


@build.register
def _source(spec: specs.Source, site: Site, kit: Kit) -> Block:
    quantities, types = kit.quantities, kit.context.types
    rows = kit.context.tables.get(site.name, ())
    kinds = [types[n] for n in dict.fromkeys(row.entity or spec.entity for row in rows)]
    source = Source(kit.run, site.name, kinds[0] if kinds else types[spec.entity], _place(site))
    source.kinds = kinds or source.kinds
    if spec.until is not None:
        source.until = quantities.moment(spec.until, site / "until")
    if spec.interarrival is not None:
        at = site / "interarrival"
        source.gap = quantities.value(spec.interarrival, at, TIME, per_entity=False)
    elif spec.at is not None:
        source.times = sorted(quantities.moment(t, site / "at" / n) for n, t in enumerate(spec.at))
        kit.run.clock.processes_bring_work |= not spec.at
    elif spec.table is not None:
        source.times = [row.time for row in rows]
        source.rows = _rows(rows, spec, site, kit)
    else:
        _arrive_at_rates(source, _rates(spec, site, kit), site, kit)
    if spec.group is not None:
        source.group = quantities.value(spec.group, site / "group", per_entity=False)
        if isinstance(spec.group, str | int | float) and source.group.is_fixed():
            quantities.whole(spec.group, site / "group", most=MOST_AT_ONCE)
    if spec.limit is not None:
        source.limit = float(quantities.whole(spec.limit, site / "limit"))
    source.priority = quantities.optional(spec.priority, site / "priority")
    source.attributes = kit.attributes(spec.attributes, site / "attributes")
    return source


@build.register
def _sink(spec: specs.Sink, site: Site, kit: Kit) -> Block:
    sink = Sink(kit.run, site.name, bool(kit.atlas.networks))
    kit.detail(sink.stays, spec, site)
    return sink


def _place(site: Site) -> int:
    """In the flow, which orders simultaneous arrivals."""
    return int(site.key[1])


def _rates(spec: specs.Source, site: Site, kit: Kit) -> Timetable:
    constant = kit.quantities.constant
    if spec.rate is not None:
        return kit.timetables.schedule(
            spec.rate, site / "rate", lambda w, at: constant(w, at, RATE)
        )
    per_unit = kit.run.seconds_per_unit / 3600
    numbers = [constant(w, site / "per_hour" / n) for n, w in enumerate(spec.per_hour or ())]
    if min(numbers) < 0:
        raise (site / "per_hour").refuse(f"Each must be 0 or more, not {min(numbers):g}.")
    return kit.timetables.hourly([number * per_unit for number in numbers])


def _arrive_at_rates(source: Source, rates: Timetable, site: Site, kit: Kit) -> None:
    if not rates.most:
        return
    steady = not rates.times
    quantile = exponential(rate=rates.initial if steady else 1.0)
    draws = apply(quantile, [kit.quantities.uniforms(site / "rate")], on_batches=True).draws()
    clock = kit.run.clock
    source.gap = Drawn(draws) if steady else Computed(rates.gaps(lambda: clock.now, draws))
    if rates.ends_at_zero:
        source.until = min(source.until, rates.times[-1])


def _rows(arrivals: Sequence[Arrival], spec: specs.Source, site: Site, kit: Kit) -> list[Row]:
    if dotted := next((row.entity for row in arrivals if "." in (row.entity or "")), None):
        raise (site / "table").refuse(f"The entity type '{dotted}' cannot hold a dot.")
    rows = []
    for arrival in arrivals:
        kind = kit.context.types[arrival.entity or spec.entity]
        rows.append(Row(kind, arrival.count, dict(arrival.attributes)))
        rows[-1].priority = arrival.priority
    return rows
