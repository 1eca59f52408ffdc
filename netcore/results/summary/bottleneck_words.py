"""The bottleneck and the reasons for it, in plain sentences."""

from collections.abc import Iterator

from netcore.layout.findings import listed
from netcore.results.digits import number, percent, rounded
from netcore.results.summary.bottleneck import (
    CLOSE,
    FULL,
    NOTABLE_HOLD,
    NOTABLE_LOSS,
    NOTABLE_WAIT,
    SLACK,
    Bottleneck,
    Suspect,
)

MOST_EXPLAINED = 2
"""Of tied resources, and of those that only look busy."""


def explained(case: Bottleneck) -> tuple[str, list[str]]:
    """The verdict, and its reasons."""
    names = listed(case.names)
    if not case.culprits:
        return "There is no bottleneck.", [*_why_none(case), *_other_waits(case)]
    if len(case.culprits) == 1:
        verdict, reasons = f"The bottleneck is {names}.", [*_evidence(case.culprits[0], case, "It")]
    else:
        verdict = f"{names} are tied as the bottleneck."
        reasons = [
            "They are too close to tell apart, so relieving one alone would gain only a part."
        ]
        for culprit in case.culprits[:MOST_EXPLAINED]:
            reasons.append(next(_evidence(culprit, case, quoted(culprit.name))))
    remarks = (_bystanders, _runner_up, _other_waits)
    return verdict, reasons + [sentence for remark in remarks for sentence in remark(case)]


def quoted(name: str) -> str:
    """A name may be any words, so a sentence must mark where it ends."""
    return f"'{name}'"


def _evidence(culprit: Suspect, case: Bottleneck, subject: str) -> Iterator[str]:
    facts = [f"{subject} is {_use(culprit)}"]
    if culprit.waiting > NOTABLE_LOSS * case.inside:
        stay = percent(culprit.waiting / case.inside)
        facts.append(f"waiting for it takes up {stay} of the time in the system")
    if culprit.lost > NOTABLE_LOSS * case.arrived:
        facts.append(_losses(culprit, case))
    yield f"{', '.join(facts[:-1])}, and {facts[-1]}." if facts[1:] else f"{facts[0]}."
    if culprit.waiting > NOTABLE_LOSS * case.inside:
        yield _whereabouts(culprit, case)
    elif not facts[1:]:
        yield "It has the least room for more work."
        if sum(case.queues.values()) <= NOTABLE_LOSS * case.inside:
            yield "Hardly anyone waits yet."
    if culprit.unstable and culprit.load < FULL:
        yield "The queue keeps growing though it is not fully used, so look at its schedule."
    elif culprit.unstable:
        yield "Work comes faster than it can be done, so the queue keeps growing."
    elif culprit.load < SLACK and culprit.waiting > NOTABLE_WAIT * case.inside:
        yield "It has time to spare, so the queue comes from peaks, uneven work or hours off duty."


def _use(suspect: Suspect) -> str:
    words = f"busy {percent(suspect.busy)} of its time"
    if suspect.busy > 1.005:
        words += " (with overtime)"
    if suspect.down >= NOTABLE_HOLD:
        words += f" and down for {percent(suspect.down)}"
    if suspect.changing >= NOTABLE_HOLD:
        words += f" and changing over for {percent(suspect.changing)}"
    return words


def _losses(culprit: Suspect, case: Bottleneck) -> str:
    if case.unserved >= CLOSE * culprit.lost:
        lost = percent(min(culprit.lost / case.arrived, 1))
        return f"{lost} of arrivals give up or are turned away for want of it"
    tries = number(100 * culprit.lost / case.arrived, 3)
    return f"for every 100 arrivals it turns down {tries} tries that may be made again or elsewhere"


def _whereabouts(culprit: Suspect, case: Bottleneck) -> str:
    main = case.main_queues(culprit)
    mostly = "mostly " if any(case.queues[b] for b in culprit.shares if b not in main) else ""
    where = "" if main == [culprit.name] else f", {mostly}at {listed(main)}"
    return f"The number waiting for it averages {rounded(culprit.waiting)}{where}."


def _bystanders(case: Bottleneck) -> Iterator[str]:
    """Those that a glance at utilisation or at the queues would blame."""
    kept = [(s, s.kept_by) for s in case.suspects if s.kept_by and s.kept_by.name in case.names]
    kept.sort(key=lambda pair: -pair[0].held - pair[0].blocked)
    for suspect, keeper in kept[:MOST_EXPLAINED]:
        name, cause = quoted(suspect.name), quoted(keeper.name)
        if suspect.blocked > suspect.held:
            yield (
                f"{name} is not the cause: it works {percent(suspect.busy)} of its time, and for "
                f"{percent(suspect.blocked)} is blocked by the queue for {cause}."
            )
        else:
            yield (
                f"{name} is in use {percent(suspect.busy)} of its time, but for "
                f"{percent(suspect.held)} it is only held during a wait, chiefly for {cause}."
            )


def _runner_up(case: Bottleneck) -> Iterator[str]:
    others = [s for s in case.suspects if s.name not in case.names and s.kept_by is None]
    if not others:
        return
    rival = others[0]
    if rival.load > max(SLACK, *(culprit.load + NOTABLE_HOLD for culprit in case.culprits)):
        yield (
            f"{quoted(rival.name)} is busier, at {percent(rival.busy)}. It causes less waiting, "
            "but would be the first to run out if demand grew."
        )
    elif rival.load >= FULL:
        yield f"Next comes {quoted(rival.name)}, which is {_use(rival)}."


def _why_none(case: Bottleneck) -> Iterator[str]:
    busiest = case.suspects[0]
    which = "busiest" if case.suspects[1:] else "only"
    yield f"The {which} resource, {quoted(busiest.name)}, is {_use(busiest)}."
    if waiting := sum(suspect.waiting for suspect in case.suspects):
        share = percent(waiting / case.inside)
        yield f"Waiting for resources takes up {share} of the time in the system."
        worst = max(case.suspects, key=lambda suspect: suspect.waiting)
        if worst.waiting < waiting > NOTABLE_WAIT * case.inside:
            most = percent(worst.waiting / case.inside)
            yield f"It is spread out: the largest part, {most}, is for {quoted(worst.name)}."
    else:
        yield "Nobody waits for a resource."


def _other_waits(case: Bottleneck) -> Iterator[str]:
    """A wait that no resource explains, if it is greater than the bottleneck's."""
    explained_blocks = {block for suspect in case.suspects for block in suspect.shares}
    others = {block: n for block, n in case.queues.items() if block not in explained_blocks}
    block = max(others, key=others.__getitem__, default=None)
    least = max([NOTABLE_WAIT * case.inside, *(culprit.waiting for culprit in case.culprits)])
    if block is not None and others[block] > least:
        share = percent(others[block] / case.inside)
        cause = ", but is not for a resource"
        yield f"The wait at {quoted(block)} takes up {share} of the time in the system{cause}."
