"""Values that change over time: capacities, opening hours and arrival rates."""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from netcore.engine.rotas import Rota
from netcore.model.calendar import is_clock_time, moments, spans
from netcore.model.units import TIME
from netcore.results.clock import DAY, WEEK
from netcore.wiring.context import Site
from netcore.wiring.quantities import Quantities

Read = Callable[[str | float, Site], float]


@dataclass(frozen=True)
class Timetable:
    """Times are above 0, in the model's unit. With a period they are at most that, and repeat."""

    initial: float
    times: Sequence[float] = ()
    values: Sequence[float] = ()
    period: float = 0.0

    @classmethod
    def of(cls, changes: Mapping[float, float], period: float = 0.0) -> "Timetable":
        """Before the first change it is 0, or with a period as after the last."""
        times = sorted(time for time in changes if time) + [period] * bool(period and 0 in changes)
        values = [changes[0 if time == period else time] for time in times]
        initial = values[-1] if period else changes.get(0, 0.0)
        return cls(initial, times, values, period)

    @property
    def most(self) -> float:
        return max([self.initial, *self.values])

    @property
    def ends_at_zero(self) -> bool:
        return not (self.most if self.period else [self.initial, *self.values][-1])

    def gaps(self, now: Callable[[], float], draws: Iterator[float]) -> Callable[[object], float]:
        """Poisson arrivals at these rates, by inverting their integral. `draws` have mean 1."""
        edges = [0.0, *self.times, *([self.period] if self.period else [])]
        rates = [self.initial, *self.values, *self.values[-1:]]
        widths = (after - before for before, after in pairwise(edges))
        areas = [0.0, *accumulate(w * rate for w, rate in zip(widths, rates, strict=False))]

        def gap(_: object) -> float:
            start = now()
            cycle, time = divmod(start, self.period) if self.period else (0.0, start)
            step = bisect_right(edges, time) - 1
            area = areas[step] + (time - edges[step]) * rates[step] + next(draws)
            if self.period:
                more, area = divmod(area, areas[-1])
                cycle += more
            step = bisect_right(areas, area) - 1
            if not rates[step]:
                return math.inf
            arrival = cycle * self.period + edges[step] + (area - areas[step]) / rates[step]
            return max(0.0, arrival - start)

        return gap


class Timetables:
    def __init__(self, quantities: Quantities) -> None:
        self._quantities = quantities
        self._run = quantities.context.run
        self._start = quantities.context.description.settings.start_seconds

    def schedule(
        self, written: str | float | Mapping[str, str | float], site: Site, read: Read
    ) -> Timetable:
        if not isinstance(written, Mapping):
            return Timetable(read(written, site))
        values = {key: read(value, site / key) for key, value in written.items() if key != "repeat"}
        on_clock = [is_clock_time(key) for key in written]
        if not values or (any(on_clock) and not all(on_clock)):
            raise site.refuse(
                "Give values by time of day, as in {08:00: 3, 16:00: 1}; or by time from the "
                "start, as in {0: 3, 8 h: 1}, with `repeat` if they do."
            )
        if all(on_clock):
            return self._by_the_clock(values, site)
        constant = self._quantities.constant
        changes = {constant(key, site / key, TIME): value for key, value in values.items()}
        if len(changes) < len(values):
            raise site.refuse("Two of these are the same time; give each time once.")
        period = constant(written.get("repeat", 0), site / "repeat", TIME)
        if "repeat" in written and period <= max(changes):
            raise (site / "repeat").refuse("It must be later than the last time in the schedule.")
        return Timetable.of(changes, period)

    def hours(self, texts: Sequence[str], site: Site, value: float) -> Timetable:
        """The value during these hours, and 0 outside them."""
        try:
            on = [span for text in texts for span in spans(text)]
        except ValueError as error:
            raise site.refuse(str(error)) from None
        if not on:
            raise site.refuse("Give the hours, as in Mon-Fri 08:00-16:00.")
        edges = {edge % WEEK for span in on for edge in span}
        covered = {e: any((e - start) % WEEK < end - start for start, end in on) for e in edges}
        return self._from_week({edge: value * is_on for edge, is_on in covered.items()}, WEEK)

    def hourly(self, values: Sequence[float]) -> Timetable:
        """From midnight, for a day or a week."""
        changes = {hour * 3600.0: value for hour, value in enumerate(values)}
        return self._from_week(changes, len(values) * 3600.0)

    def follow(self, timetable: Timetable, apply: Callable[[float], object]) -> None:
        apply(timetable.initial)
        times, values = list(timetable.times), list(timetable.values)
        Rota(self._run.clock, times, values, timetable.period, apply)

    def _by_the_clock(self, values: Mapping[str, float], site: Site) -> Timetable:
        try:
            parsed = [(*moments(key), value) for key, value in values.items()]
        except ValueError as error:
            raise site.refuse(str(error)) from None
        period = max(own for _, own, _ in parsed)
        changes = {
            (time + day * DAY) % period: value
            for times, own, value in sorted(parsed, key=lambda entry: entry[1])  # a weekday wins
            for time in times
            for day in range(round(period / own))
        }
        return self._from_week(changes, period)

    def _from_week(self, changes: Mapping[float, float], period: float) -> Timetable:
        """From seconds after the start of Monday."""
        unit = self._run.seconds_per_unit
        shifted = {(time - self._start) % period / unit: value for time, value in changes.items()}
        return Timetable.of(shifted, period / unit)
