"""What a run comes to: a few sentences and a few figures."""

from collections.abc import Iterator
from typing import NamedTuple

from netcore.results.clock import DAY, HOUR, WEEK
from netcore.results.digits import NO_VALUE, mean_and_margin, number, percent, rounded
from netcore.results.estimates import Estimate
from netcore.results.summary.bottleneck_words import quoted
from netcore.results.summary.figures import NOTHING, Figures

MOST_TARGETS = 4
MANY_INSIDE = 0.05
"""With more than this share of the finished still inside, the times understate the truth."""
_PERIODS = {"second": 1, "hour": HOUR, "day": DAY, "week": WEEK}
_FASTEST = 100_000
"""An hour's throughput above this reads better by the second."""


class Headline(NamedTuple):
    label: str
    value: str
    margin: str
    """Half the 95% interval; empty if there is none."""
    unit: str
    note: str


class Target(NamedTuple):
    block: str
    time: float
    met: Estimate
    what: str
    """The time's name, with `{}` for the block's."""


def headlines(figures: Figures, seconds_per_unit: float) -> list[Headline]:
    system, time = figures.of("system"), figures.results.time_unit
    finished = _finished(figures)
    rate, period = _throughput(figures, seconds_per_unit)
    cards = [
        _headline("Throughput", rate, f"per {period}", f"{rounded(finished.mean)} finished")
        if rate.n
        else _headline("Finished", finished),
        _headline("Mean time in system", _stay(figures), time, _longest_stays(figures)),
    ]
    for block, limit, met, what in _targets(figures)[:MOST_TARGETS]:
        cards.append(_headline(f"Within {number(limit)} {time}", met, "%", what.format(block)))
    if "unserved_share" in system:
        count = system.mean("unserved")
        note = f"{rounded(count)} in a run" if count else "nobody"
        cards.append(_headline("Left unserved", system["unserved_share"], "%", note))
    usual = f"; mean {rounded(system.mean('inside_mean'))}" if "inside_mean" in system else ""
    cards.append(
        _headline("Still inside", system.get("inside", NOTHING), note=f"at the end{usual}")
    )
    return [card for card in cards if card.value != NO_VALUE]


def story(figures: Figures) -> list[str]:
    """Who came and went, how long it took, and whether that was soon enough."""
    if figures.results.are_differences:
        return [figures.results.method]
    return [*_comings_and_goings(figures), *_times(figures), *_losses(figures), *_caution(figures)]


def _headline(label: str, estimate: Estimate, unit: str = "", note: str = "") -> Headline:
    return Headline(label, *mean_and_margin(estimate, 100 if unit == "%" else 1), unit, note)


def _finished(figures: Figures) -> Estimate:
    return figures.of("system").get("served") or figures.total("count", figures.served_sinks)


def _throughput(figures: Figures, seconds_per_unit: float) -> tuple[Estimate, str]:
    """By the hour, unless that makes a very small or a very large number."""
    rate = figures.total("throughput", figures.served_sinks)
    per_second = rate.mean / seconds_per_unit
    period = "second" if per_second * HOUR > _FASTEST else "hour"
    for longer in ("day", "week"):
        if 0 < per_second * _PERIODS[period] < 1 or seconds_per_unit >= _PERIODS[longer]:
            period = longer
    factor = _PERIODS[period] / seconds_per_unit
    return Estimate(tuple(value * factor for value in rate.values)), period


def _stay(figures: Figures) -> Estimate:
    return figures.pooled("time_in_system_mean", figures.served_sinks)


def _longest_stays(figures: Figures) -> str:
    sinks = [name for name in figures.served_sinks if figures.of(name).mean("count")]
    if len(sinks) != 1:
        return f"over {len(sinks)} exits"
    p95 = figures.of(sinks[0]).mean("time_in_system_p95")
    return f"95% within {rounded(p95)} {figures.results.time_unit}" if p95 else ""


def _targets(figures: Figures) -> list[Target]:
    stay = "time in system" if len(figures.served_sinks) == 1 else "time until {}"
    kinds = {"sink": stay, "timer": "{} time", "queue": "wait at {}", "service": "wait at {}"}
    return [
        Target(name, measures.mean("target"), measures["within_target"], what)
        for part, what in kinds.items()
        for name in figures.results.parts
        if figures.results.parts[name] == part
        if (measures := figures.of(name)).get("within_target", NOTHING).n
    ]


def _comings_and_goings(figures: Figures) -> Iterator[str]:
    arrived, finished = figures.total("count", figures.names("source")), _finished(figures)
    if arrived.n and finished.n:
        run = "an average run" if figures.results.runs > 1 else "the run"
        run += ", after the warm-up" if figures.results.warmup else ""
        yield f"In {run}, {rounded(arrived.mean)} arrived and {rounded(finished.mean)} finished."


def _times(figures: Figures) -> Iterator[str]:
    time = figures.results.time_unit
    if (stay := _stay(figures)).n:
        yield f"Those who finished spent {number(stay.mean, 3)} {time} in the system on average."
    for block, limit, met, what in _targets(figures)[:MOST_TARGETS]:
        subject = what.format(quoted(block))
        whom = percent(met.mean)
        if figures.of(block).mean("lost"):
            whom += " of those who were served there"
        yield f"For {whom}, the {subject} met its target of {number(limit)} {time}."


def _losses(figures: Figures) -> Iterator[str]:
    blocks = [b for b in figures.ranked("lost", "queue", "service") if figures.of(b).mean("lost")]
    share = figures.of("system").mean("unserved_share")
    if share and blocks:
        where = f"{'most often' if blocks[1:] else 'all'} at {quoted(blocks[0])}"
        yield f"Of all who left, {percent(share)} went unserved, {where}."
    types = figures.by("system")
    worst = max(types, key=lambda kind: types[kind].mean("unserved_share"), default="")
    if len(types) > 1 and (most := types[worst].mean("unserved_share")) > 1.5 * share:
        yield f"That fell hardest on {quoted(worst)}, at {percent(most)}."


def _caution(figures: Figures) -> Iterator[str]:
    inside = figures.of("system").mean("inside")
    if inside and not inside <= MANY_INSIDE * _finished(figures).mean:
        yield (
            f"The times leave out the {rounded(inside)} still inside at the end, "
            "so they may understate the truth."
        )
