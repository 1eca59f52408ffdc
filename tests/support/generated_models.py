"""Random models that mix every block and kind of pool. Times are small and whole, so they tie.

A careful model cannot deadlock, by construction. A reckless one may seize and block as it likes.
"""

from hypothesis import strategies as st
from scenes import line

import floorflow as ff

PLAN = line(("A", 0), ("B", 120), ("C", 360))
POLICIES = ["resume", "restart", "resample"]
ORDINARY = ["p", "q"]
PLACED = ["staff", "room", "cart"]
SIZE = 2
"""Every pool has this many units, again and again."""
AMOUNT = 5


def descriptions(reckless=False):
    return st.randoms(use_true_random=True).map(lambda rng: Writer(rng, reckless).description())


def model_of(description, **changes):
    return ff.Model(plan=PLAN, time_unit="min", **{**description, **changes})


def pools_of(block):
    """Those that it asks for, in any alternative."""
    entries = [e if isinstance(e, list) else [e] for e in block.get("resources", ())]
    return {pool for entry in entries for pool in entry} | set(block.get("amounts", ()))


class Writer:
    def __init__(self, rng, reckless):
        self.rng = rng
        self.reckless = reckless
        self.preempts = rng.random() < 0.5
        self.names = 0

    def description(self):
        flow = [self.source("a"), self.source("b"), self.block("NetworkEnter", node="A", speed=1)]
        flow += self.stages(self.rng.randint(1, 4), frozenset())
        flow += [{"type": "Sink", "name": "done"}, self.block("Release", name="gave_up")]
        flow += [self.block("NetworkRelease"), {"type": "Sink", "name": "left"}]
        return {"resources": self.pools(), "flow": flow, "run": {"seed": self.rng.randrange(99)}}

    def one(self, *options):
        return self.rng.choice(options)

    def sometimes(self, chance, **keys):
        return {key: value for key, value in keys.items() if self.rng.random() < chance}

    def block(self, kind, **keys):
        self.names += 1
        return {"type": kind, "name": f"{kind.lower()}_{self.names}", **keys}

    def time(self):
        return self.one(0, 1, 2, 3, 5, "discrete([0, 1, 4])", {"a": 1, "default": 4})

    def source(self, kind):
        times = [self.rng.randint(0, 14) for _ in range(self.rng.randint(1, 6))]
        priority = self.one(0, 1, "discrete([0, 1, 2])", "entity.number")
        keys = {"entity": kind, "at": times, "priority": priority, **self.sometimes(0.3, group=2)}
        return self.block("Source", name=f"source_{kind}", **keys)

    # Pools.

    def schedule(self, most=SIZE):
        low, first, second = self.one(0, 1), self.rng.randint(1, 5), self.rng.randint(6, 9)
        return self.one(
            most,
            {0: most, first: low, second: most},
            {first: most},
            # All that repeat are full in the tenth minute, so any request can be met.
            {0: most, first: low, second: most, "repeat": 10},
            {0: low, first: most, "repeat": 10},
        )

    def breakdown(self):
        policy = self.one("finish", *POLICIES)
        # With fixed lives, work that starts again might never end.
        lives = ["discrete([1, 2, 3, 20])", *([2, 5] if policy in ("finish", "resume") else [])]
        return {
            "every": self.one(*lives),
            "repair": self.one(0, "discrete([0, 1, 3])"),
            "counting": self.one("calendar", "busy"),
            "interrupt": policy,
        }

    def pool(self, **keys):
        early = {"hours": ["00:00-00:06", "00:20-23:00"], "capacity": SIZE}
        late = {"hours": "00:04-00:12", "capacity": 1}
        staffing = {"capacity": self.schedule()}
        if self.rng.random() < 0.2:
            staffing = {"shifts": {"early": early, "late": late}}
        return {**keys, **staffing, **self.sometimes(0.35, breakdown=self.breakdown())}

    def pools(self):
        habits = self.sometimes(0.3, on_release="stay", finish_return=True, choose="nearest")
        return {
            **{name: self.pool() for name in ORDINARY},
            "money": {"amount": self.schedule(AMOUNT)},
            "staff": self.pool(kind="moving", home=["B", "C"], speed=2, **habits),
            "room": self.pool(kind="static", home=["B", "C"]),
            "cart": self.pool(kind="portable", home="B"),
        }

    # What blocks with a queue share.

    def queueing(self, may_block=False):
        keys = self.sometimes(
            0.2,
            queue_capacity=self.one(0, 1, 2),
            timeout=self.one(0, 2, 5),
            unserved="gave_up",
            priority="discrete([0, 3])",
        )
        if (may_block or self.reckless) and self.rng.random() < 0.3:
            keys |= {"when_full": "block", "queue_capacity": self.one(0, 1)}
        return keys

    def seizing(self, can_preempt):
        keys = self.queueing() | self.sometimes(0.3, reserve=False)
        if self.preempts and can_preempt:
            keys |= self.sometimes(0.7, preempt=self.one(*POLICIES))
        return keys | ({"reserve": False} if self.preempts and not self.reckless else {})

    def request(self):
        units = self.one(["p"], ["p"], ["q"], ["p", "p"], ["p", "q"], [["p", "q"]], [])
        amounts = {"amounts": {"money": self.one(1, 5, "discrete([0, 2.5, 4])")}}
        keys = {"resources": units, **self.sometimes(0.2, **amounts)} if units else amounts
        return keys | self.seizing(can_preempt=bool(units))

    # Stages: lists of blocks with one way in and one way on. `within` names those around them.

    def stages(self, count, within):
        return [block for _ in range(count) for block in self.stage(within)]

    def stage(self, within):
        holding = bool(within & {"held", "escorted"})
        kinds = [self.delay]
        if self.reckless or not (holding and self.preempts):
            kinds += [self.service, self.service, self.queue, self.hold, self.changeover]
        if self.reckless or not holding:
            kinds += [self.pooled, self.pooled]
            kinds += [self.held, self.escorted] * 2 * (len(within) < 2 and "escorted" not in within)
        if not within:
            kinds += [self.batched, self.group, self.branch]
        if within <= {"batched"}:
            kinds += [self.split]
        return self.one(*kinds)(within)

    def delay(self, within):
        assign = self.block("Assign", priority="discrete([0, 1, 2])")
        timer = [self.block("TimeMeasureEnd")] if self.rng.random() < 0.2 else []
        return [*self.one([], [assign]), self.block("Delay", time=self.time()), *timer]

    def service(self, within):
        keys = self.queueing(may_block=True) | self.sometimes(0.25, breakdown=self.breakdown())
        keys |= self.sometimes(0.4 * self.preempts, preempt=self.one(*POLICIES))
        servers = self.one(1, 2, self.schedule())
        return [self.block("Service", time=self.time(), servers=servers, **keys)]

    def pooled(self, within):
        return [self.block("Service", time=self.time(), **self.request())]

    def queue(self, within):
        habits = self.sometimes(0.3, order="lifo", per_type=True, overtaking=True)
        queue = self.block("Queue", **habits, **self.queueing())
        return [queue, *self.stage(within)]

    def hold(self, within):
        gate = self.one({"open": ["00:03-00:05", "00:09-23:00"]}, {"until": "p.busy < 2"})
        gate = {"open": "00:07-23:00"} if within else gate
        return [self.block("Hold", **gate, **self.queueing())]

    def changeover(self, within):
        if within & {"batched", "split"}:
            return self.service(within)
        times = {"a": {"b": 2}, "b": {"a": 0}}
        servers = {
            name: {"time": self.time(), "schedule": plan, "changeover": times}
            | self.sometimes(0.5, queue_capacity=1)
            for name, plan in (("x", ["a", "b", "a"]), ("y", ["a", "a", "b"]))
        }
        keys = self.queueing()
        return [self.block("ChangeoverStation", servers=servers, slot=self.one(2, 5), **keys)]

    def held(self, within):
        seize = self.block("Seize", **self.request())
        which = {"resources": [*seize.get("resources", ()), *seize.get("amounts", ())]}
        release = self.block("Release", **which, **self.sometimes(0.3, wrap_up=2))
        return [seize, *self.stages(self.one(1, 2), within | {"held", len(within)}), release]

    def escorted(self, within):
        units = ["staff", *self.one([], [], ["room"], ["cart"], ["staff"], ["room", "cart"])]
        goal = {"to_resource": "room"} if "room" in units else {"to": self.one("A", "C")}
        return [
            self.block("NetworkSeize", resources=units, **self.seizing(can_preempt=True)),
            self.block("NetworkSendTo", to_entity=True),
            *self.one([], [self.block("NetworkAttach"), self.block("NetworkMoveTo", **goal)]),
            *self.stages(self.one(1, 2), within | {"escorted"}),
            *self.one([], [self.block("NetworkDetach")]),
            self.block("NetworkRelease", **self.sometimes(0.3, wrap_up=2, go_home=False)),
        ]

    def batched(self, within):
        batch = self.block(
            "Batch", size=self.one(1, 2, 3), max_wait=self.one(0, 3), **self.queueing()
        )
        return [batch, *self.stage(within | {"batched"}), self.block("Unbatch")]

    def split(self, within):
        split = self.block("Split", copies=self.one(1, 2, "discrete([0, 2])"), entity="copy")
        return [split, *self.stage(within | {"split"}), self.block("Combine", **self.queueing())]

    def branch(self, within):
        left, right = (self.stage(frozenset({"branch"})) for _ in range(2))
        joint = self.block("Delay", time=0)
        left[-1]["next"] = joint["name"]
        ways = self.one(
            {"weights": {left[0]["name"]: 1, right[0]["name"]: 2}},
            {"conditions": {right[0]["name"]: "entity.type == 'a'"}},
        )
        return [self.block("SelectOutput", **ways), *left, *right, joint]

    def group(self, within):
        stations = [self.stage(frozenset({"group"})) for _ in range(self.one(1, 2, 3))]
        joint = self.block("Delay", time=0)
        visits = {"default": {station[0]["name"]: self.one(1, 0.5) for station in stations}}
        policy = self.one("first", "shortest_queue", "random")
        keys = {"visits": visits, "choose": policy, "next": joint["name"], **self.queueing()}
        group = self.block("GroupQueue", **keys)
        for station in stations:
            station[-1]["next"] = group["name"]
        return [group, *(block for station in stations for block in station), joint]
