import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scenes import line, stay, visit
from scipy import stats

import floorflow as ff


def values(expression, count=1, time_unit="s", **parameters):
    """What an attribute with this expression comes to, for so many entities."""
    seen = []
    source = ff.Source(interarrival=1, limit=count, attributes={"two": 2, "x": expression})
    sink = ff.Sink(on_enter=lambda entity: seen.append(entity.x))
    ff.Model(time_unit=time_unit, parameters=parameters, flow=[source, sink]).run()
    return seen


def delay(expression, time_unit="s", **parameters):
    flow = [ff.Source(at=[0]), ff.Delay(time=expression), ff.Sink(name="done")]
    return stay(ff.Model(time_unit=time_unit, parameters=parameters, flow=flow).run())


@pytest.mark.parametrize(
    ("expression", "minutes"),
    [
        ("90", 90),
        ("30 s", 0.5),
        ("8h", 480),
        ("1 h 30 min", 90),
        ("1.5 hours", 90),
        ("2 + 30 s", 2.5),
        ("05", 5),
        ("1e2 s * 3", 5),
        ("uniform(30, 30) * s", 0.5),
        ("uniform(2, 2) h", 120),
        ("min(3 min, 120 s) + 1 * min", 3),
        ("max(1, 2) ** 3 // 3 % 5", 2),
        ("20% * 1 h", 12),
        ("120 m / (1 m/s)", 2),
        ("1 km / (6 km/h)", 10),
        ("3 / (6 per h)", 30),
        ("round(2.5) + floor(1.9) + ceil(0.1) + abs(-1) + sqrt(4)", 8),
        ("4 if 1 < 2 <= 2 and not (false or 0) else 5", 4),
    ],
)
def test_times(expression, minutes):
    assert delay(expression, "min") == approx(minutes)


@pytest.mark.parametrize("speed", ["2", "2 m/s", "7.2 km/h", "120 m/min", "pace", "entity.pace"])
def test_speeds(speed):
    flow = visit("A", ff.NetworkMoveTo(to="B"), speed=speed, attributes={"pace": "7.2 km/h"})
    plan, parameters = line(("A", 0), ("B", 120)), {"pace": "2 m/s"}
    model = ff.Model(plan=plan, time_unit="min", parameters=parameters, flow=flow)
    assert stay(model.run()) == approx(1)


def test_an_entitys_own_speed_keeps_its_unit_in_a_time():
    flow = visit("A", ff.Delay(time="120 m / entity.speed"), speed=2)
    assert stay(ff.Model(plan=line(("A", 0)), time_unit="min", flow=flow).run()) == approx(1)


def test_a_table_can_be_a_parameter():
    assert delay("minutes[entity.number]", minutes="{1: 2 min, 2: 3 min}") == 120


def test_parameters_build_on_each_other_and_leave_written_units_alone():
    assert delay("total + 30 s + s", "min", total="2 * part", part="1 h", s=7) == 127.5


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("Ward A", "Ward A"),
        ("No", "No"),
        ("007", "007"),
        ("2nd floor", "2nd floor"),
        ("'a + b'", "a + b"),
        ("101", 101),
        ("2 min", 120),
        ("entity.two * 3", 6),
        ("{1: 1 / 0.5, 2: 3 min}[entity.two]", 180),
        ("{'Entity': 'yes', 'b': 'no'}[entity.type]", "yes"),
        ("discrete({'red': 1, 'blue': 0})", "red"),
    ],
)
def test_attributes_are_numbers_or_texts(written, value):
    assert values(written) == [value]


@pytest.mark.parametrize(
    ("expression", "peer"),
    [
        ("uniform(2, 5)", stats.uniform(2, 3)),
        ("uniform(entity.two, 5)", stats.uniform(2, 3)),
        ("exponential(mean=5)", stats.expon(scale=5)),
        ("exponential(rate=12 / min)", stats.expon(scale=5)),
        ("normal(mean=1, sd=2)", stats.truncnorm(-0.5, math.inf, 1, 2)),
        ("lognormal(mean=2, sd=2)", stats.lognorm(math.log(2) ** 0.5, scale=2**0.5)),
        ("triangular(1, 2, 5)", stats.triang(0.25, 1, 4)),
        ("triangular(min=1, mode=entity.two, max=5)", stats.triang(0.25, 1, 4)),
        ("erlang(k=3, mean=6)", stats.erlang(3, scale=2)),
        ("gamma(shape=0.5, scale=3)", stats.gamma(0.5, scale=3)),
        ("weibull(shape=1.5, scale=10)", stats.weibull_min(1.5, scale=10)),
        ("uniform(0, 1) + uniform(0, 1)", stats.triang(0.5, 0, 2)),
        ("max(uniform(0, 1), uniform(0, 1))", stats.beta(2, 1)),
    ],
)
def test_distributions_agree_with_scipy(expression, peer):
    assert stats.kstest(values(expression, 4000), peer.cdf).pvalue > 0.001


@pytest.mark.parametrize(
    ("expression", "shares"),
    [
        ("discrete({1: 5, 2: 3, 5: 2})", {1: 0.5, 2: 0.3, 5: 0.2}),
        ("discrete(['a', 'b'], weights=[1, 3])", {"a": 0.25, "b": 0.75}),
        ("empirical([3, 1, 3, 3])", {1: 0.25, 3: 0.75}),
        ("chance(0.3)", {0: 0.7, 1: 0.3}),
        ("constant(4)", {4: 1}),
    ],
)
def test_discrete_distributions(expression, shares):
    drawn = values(expression, 4000)
    assert {value: drawn.count(value) / 4000 for value in set(drawn)} == approx(shares, abs=0.03)


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("exponential(5)", r"exponential\(mean=5\) or exponential\(rate=0.2\)"),
        ("exponential(mean=1, rate=1)", "either mean= or rate="),
        ("lognormal(2, 1)", r"lognormal\(mean=2, sd=1\)"),
        ("triangular(1, 5, 2)", "the order is min, mode, max"),
        ("unifrom(1, 2)", "Did you mean 'uniform'"),
        ("5 m", "Minutes are written min"),
        ("3 s + 2 m", "mixes"),
        ("1:30", "1 h 30 min"),
        ("1,5", "decimals with a point"),
        ("uniform(1, 2", "brackets"),
        ("-3", "0 or more"),
        ("{1: 2}[3]", "no value for 3"),
        ("1 / 0", "division by zero"),
        ("nurse", "Did you mean 'nurses'"),
        ("loop", "by way of itself"),
        ("entity.age_group", "No block gives entities the attribute"),
        ("discrete(['a'])", "is a text"),
        ("9 ** 9 ** 9", "cannot be worked out"),
        ("'a' * 1e9", "not a number"),
        ("+".join(["1"] * 500), "at most"),
        ("(" * 5000 + "1" + ")" * 5000, "Cannot read"),
    ],
)
def test_mistakes_are_refused_before_the_run(expression, message):
    with pytest.raises(ff.ModelError, match=rf"flow\[1\].time: .*{message}"):
        delay(expression, nurses=2, loop="loop + 1")


@pytest.mark.parametrize(
    "expression",
    [
        "__import__('os').getpid()",
        "open('{marker}', 'w')",
        "entity.__class__",
        "entity.run",
        "entity.type.upper()",
        "(lambda: 1)()",
        "[x for x in [1]]",
        "[1][0]",
        "f'{{1}}'",
        "(x := 1)",
        "uniform(*[1, 2])",
        "uniform(**{{'min': 1, 'max': 2}})",
    ],
)
def test_expressions_are_never_code(expression, tmp_path):
    marker = tmp_path / "marker"
    with pytest.raises(ff.ModelError):
        delay(expression.format(marker=marker.as_posix()))
    assert not marker.exists()


def test_parameters_that_multiply_out_are_refused():
    parameters = {f"p{n}": f"p{n + 1} + p{n + 1}" for n in range(40)} | {"p40": 1}
    with pytest.raises(ff.ModelError, match="at most"):
        delay("p0", **parameters)


WORDS = "1 0 2.5 s min m/s + - * / ** % ( ) [ ] { } , : < == if else and not in 'a' now inf"


@given(
    st.lists(
        st.sampled_from([*WORDS.split(), "uniform(", "discrete(", "entity.number"]), max_size=7
    )
)
def test_any_expression_gives_a_time_or_a_message(words):
    try:
        assert delay(" ".join(words)) >= 0
    except ff.FloorflowError as error:
        assert "delay" in str(error) or "time" in str(error)  # noqa: PT017
