"""Which resource holds the flow back. docs/reports.md gives the reasoning."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

import numpy as np

from netcore.results.estimates import Estimate
from netcore.results.summary.dependencies import Dependencies
from netcore.results.summary.figures import Figures

FULL = 0.85
"""A resource this loaded is near its limit, whether or not anyone waits yet."""
SLACK = 0.5
"""One less loaded than this is a bottleneck only if it loses entities, or they mostly wait."""
NOTABLE_WAIT, MOST_OF_THE_STAY = 0.1, 0.5
"""Shares of the time in system."""
NOTABLE_LOSS = 0.01
"""A share of the arrivals."""
NOTABLE_HOLD = 0.05
"""The share of a resource's time that it must stand held or blocked to pass its queue on."""
SATURATED = 0.99
"""The queueing formula has no value at a load of 1, which overtime can even pass."""
MAIN_QUEUE = 0.2
"""The share of the waiting for a resource that a block must hold to be named."""
CLOSE = 0.9
"""A rival with this share of the leader's figure is tied, however narrow the intervals."""


@dataclass
class Suspect:
    """A pool, or a station's own servers, and the evidence against it."""

    name: str
    busy: float
    """Its utilisation."""
    down: float
    changing: float
    blocked: float
    held: float = 0.0
    """The part of `busy` in which its holder is only waiting for something else."""
    kept_by: "Suspect | None" = None
    """The busier resource that it stands held or blocked for, and that its queue is put down to."""
    shares: dict[str, float] = field(default_factory=dict)
    """By block: how much of the waiting and the losses there is put down to it."""
    waiting: float = 0.0
    """The mean number waiting because of it."""
    lost: float = 0.0
    unstable: bool = False

    @property
    def load(self) -> float:
        """The share of its time that would still be taken if nothing else held it up."""
        return self.busy - self.held + self.down + self.changing

    @property
    def taken(self) -> float:
        """The share of its time in which it can start nothing."""
        return self.busy + self.down + self.changing + self.blocked


@dataclass(frozen=True)
class Bottleneck:
    culprits: tuple[Suspect, ...]
    """None, one, or several that the results cannot tell apart."""
    suspects: tuple[Suspect, ...]
    """Every resource, the most loaded first."""
    queues: dict[str, float]
    """The mean number waiting at each block."""
    inside: float
    """The mean number in the system."""
    arrived: float
    unserved: float
    """Fewer than were lost at the queues, where they try again."""

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(culprit.name for culprit in self.culprits)

    def main_queues(self, suspect: Suspect) -> list[str]:
        """The blocks where most of the waiting for it is, the greatest first."""
        parts = {block: share * self.queues[block] for block, share in suspect.shares.items()}
        blocks = sorted(parts, key=lambda block: -parts[block])
        return blocks[:1] + [b for b in blocks[1:] if parts[b] > MAIN_QUEUE * suspect.waiting]


def find_bottleneck(figures: Figures) -> Bottleneck | None:
    """None if the model has no resource that could be one."""
    links = Dependencies(figures)
    suspects = {name: _suspect(figures, name) for name in links.resources}
    if not suspects or figures.results.are_differences:
        return None
    queues = {b: figures.of(b).mean("queue_mean") for b in figures.names("queue", "service")}
    causes = {b: _causes(figures, [suspects[n] for n in links.waited_for(b)]) for b in queues}
    _find_who_is_kept(figures, links, suspects, causes)
    _lay_blame(figures, suspects, causes)
    unserved = (figures.of("system").get("unserved") or figures.total("lost", list(queues))).mean
    case = Bottleneck(
        culprits=(),
        suspects=tuple(sorted(suspects.values(), key=lambda suspect: -suspect.load)),
        queues=queues,
        unserved=unserved,
        inside=max(figures.of("system").mean("inside_mean"), sum(queues.values())),
        arrived=float(
            np.fmax.reduce([figures.total("count", figures.names("source")).mean, unserved, 0.0])
        ),
    )
    return replace(case, culprits=_culprits(figures, case))


def _suspect(figures: Figures, name: str) -> Suspect:
    mean = figures.of(name).mean
    return Suspect(name, mean("utilization"), mean("down"), mean("changing"), mean("blocked"))


def _causes(figures: Figures, wanted: list[Suspect]) -> dict[str, float]:
    """Share a queue among the resources that it needs, by the queue that each would have alone."""
    alone = {s.name: _erlang_queue(figures.of(s.name).mean("capacity"), s.taken) for s in wanted}
    whole = sum(alone.values())
    return {name: queue / whole if whole else 1 / len(wanted) for name, queue in alone.items()}


def _erlang_queue(capacity: float, taken: float) -> float:
    """Of M/M/c: one server that is 80% busy is in the way far more often than twenty are."""
    from scipy.special import gammaincc, gammaln

    taken = min(taken, SATURATED) if capacity else SATURATED
    if taken <= 0:
        return 0.0
    servers = max(capacity, 1)
    offered = servers * taken
    last = np.exp(servers * np.log(offered) - offered - gammaln(servers + 1))
    refused = last / gammaincc(servers + 1, offered)
    return float(refused / (1 - taken * (1 - refused)) * taken / (1 - taken))


def _find_who_is_kept(
    figures: Figures,
    links: Dependencies,
    suspects: dict[str, Suspect],
    causes: dict[str, dict[str, float]],
) -> None:
    """Set `held` for all, and then `kept_by`, which compares loads without it."""
    kept: dict[str, dict[str, float]] = {name: defaultdict(float) for name in suspects}
    for name, suspect in suspects.items():
        capacity = figures.of(name).mean("capacity") or 1
        for block in links.holding(name):
            for other, share in causes[block].items():
                if other != name:
                    kept[name][other] += share * figures.of(block).mean("queue_mean") / capacity
        suspect.held = min(sum(kept[name].values()), suspect.busy)
    for name, suspect in suspects.items():
        if suspect.blocked and (ahead := [suspects[other] for other in links.blocking(name)]):
            fullest = max(ahead, key=lambda other: other.taken)
            kept[name][fullest.name] += suspect.blocked
    for name, suspect in suspects.items():
        suspect.kept_by = _keeper(name, suspects, kept)


def _keeper(
    name: str, suspects: dict[str, Suspect], kept: dict[str, dict[str, float]]
) -> Suspect | None:
    """The most loaded along the chain of those that keep one another waiting, unless it is this."""
    chain = [name]
    while others := {o: s for o, s in kept[chain[-1]].items() if o not in chain}:
        if sum(others.values()) < NOTABLE_HOLD:
            break
        chain.append(max(others, key=others.__getitem__))
    worst = max((suspects[each] for each in chain), key=lambda suspect: suspect.load)
    return None if worst.name == name else worst


def _lay_blame(
    figures: Figures, suspects: dict[str, Suspect], causes: dict[str, dict[str, float]]
) -> None:
    for block, shares in causes.items():
        for name, share in shares.items():
            suspect = suspects[name]
            while suspect.kept_by is not None:  # loads rise along it, so it ends
                suspect = suspect.kept_by
            suspect.shares[block] = suspect.shares.get(block, 0) + share
            suspect.waiting += share * figures.of(block).mean("queue_mean")
            suspect.lost += share * figures.of(block).mean("lost")
            if block in figures.results.unstable and share >= CLOSE * max(shares.values()):
                suspect.unstable = True


def _culprits(figures: Figures, case: Bottleneck) -> tuple[Suspect, ...]:
    free = [suspect for suspect in case.suspects if suspect.kept_by is None]
    if harmful := [s for s in free if s.unstable] or [s for s in free if _does_harm(s, case)]:
        return _leaders(harmful, [_harm(figures, suspect, case) for suspect in harmful])
    full = [suspect for suspect in free if suspect.load >= FULL]
    loads = [_samples(figures, f"{s.name}.utilization") + s.load - s.busy for s in full]
    return _leaders(full, loads) if full else ()


def _does_harm(suspect: Suspect, case: Bottleneck) -> bool:
    enough = NOTABLE_WAIT if suspect.load >= SLACK else MOST_OF_THE_STAY
    return suspect.waiting > enough * case.inside or suspect.lost > NOTABLE_LOSS * case.arrived


def _harm(figures: Figures, suspect: Suspect, case: Bottleneck) -> np.ndarray:
    """In each sample: the share of the stay spent waiting for it, plus the share that it loses."""
    harm = np.zeros(len(figures.results.replications))
    for block, share in suspect.shares.items():
        for measure, whole in (("queue_mean", case.inside), ("lost", case.arrived)):
            harm += share * _samples(figures, f"{block}.{measure}") / (whole or 1)
    return harm


def _samples(figures: Figures, metric: str) -> np.ndarray:
    return np.nan_to_num([run.get(metric, 0.0) for run in figures.results.replications])


def _leaders(rivals: list[Suspect], scores: list[np.ndarray]) -> tuple[Suspect, ...]:
    """The greatest, and those whose paired difference from it could be nothing."""
    order = sorted(range(len(rivals)), key=lambda index: -scores[index].mean())
    best = scores[order[0]]

    def is_tied(score: np.ndarray) -> bool:
        gap = Estimate(tuple((best - score).tolist()))
        return gap.mean <= max(gap.half_width or 0, (1 - CLOSE) * float(best.mean()))

    return tuple(rivals[index] for index in order if is_tied(scores[index]))
