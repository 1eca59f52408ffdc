"""Every figure in queueing.json, within 4 standard errors, at a precision that could fail."""

import json
import math
import zlib
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from steady_cases import STEADY
from terminating_cases import TERMINATING

import floorflow as ff

KNOWN = json.loads(Path(__file__).with_name("queueing.json").read_text(encoding="utf-8"))
STANDARD_ERRORS = 4
REPLICATIONS = 50
FULL_PRECISION, QUICK_PRECISION = 0.02, 0.05
"""The largest standard error that our own estimate may have, as a share of the known value."""
WARMUP_SHARE = 0.2
"""Of the measured span. The shortest spans are still many times their queues' memory."""


def simulate(*flow, name, replications, duration=None, warmup=0, **keys):
    """Each metric as an array over the replications, and `span`, the time measured."""
    settings = {"duration": duration, "warmup": warmup, "seed": zlib.crc32(name.encode())}
    results = ff.Model(flow=flow, run=settings, **keys).run(replications, workers=1)
    metrics = {key: np.array([each[key] for each in results.replications]) for key in results}
    return metrics | {"span": metrics["system.duration"] - warmup}


def assert_known(name, figures, precision):
    known = KNOWN[name]
    rows = []
    for figure, expected in known["expected"].items():
        values = figures[figure][~np.isnan(figures[figure])]
        assert len(values) >= REPLICATIONS, figure
        own = values.std(ddof=1) / math.sqrt(len(values))
        error = math.hypot(own, known.get("standard_error", {}).get(figure, 0))
        rows.append((figure, abs(values.mean() - expected) / error, own / expected))
        print(f"{name} {figure}: {values.mean():.6g} for {expected:.6g},", end=" ")
        print(f"off by {rows[-1][1]:.2f} standard errors; ours is {rows[-1][2]:.2%}")
    assert [figure for figure, off, _ in rows if not off <= STANDARD_ERRORS] == []
    assert [figure for figure, _, noise in rows if not noise <= precision] == []


def sizes(cases):
    for name, (_, full, quick) in cases.items():
        yield pytest.param(name, full, FULL_PRECISION, id=f"{name}-full", marks=pytest.mark.full)
        if quick:
            yield pytest.param(name, quick, QUICK_PRECISION, id=f"{name}-quick")


@pytest.mark.parametrize(("name", "span", "precision"), list(sizes(STEADY)))
def test_steady_state(name, span, precision):
    warmup = WARMUP_SHARE * span
    settings = {"replications": REPLICATIONS, "duration": warmup + span, "warmup": warmup}
    assert_known(name, STEADY[name][0](partial(simulate, name=name, **settings)), precision)


@pytest.mark.parametrize(("name", "replications", "precision"), list(sizes(TERMINATING)))
def test_terminating(name, replications, precision):
    run = partial(simulate, name=name, replications=replications)
    assert_known(name, TERMINATING[name][0](run), precision)


def test_every_known_case_has_a_model():
    assert set(KNOWN) == {*STEADY, *TERMINATING}
