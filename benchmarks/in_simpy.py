"""The workloads as a competent SimPy user would write them."""

from functools import cache
from random import Random

import networkx as nx
import simpy
from workloads import CLINIC, MMC, Figures, clinic_edges, main


def mmc(size: int, seed: int) -> Figures:
    env = simpy.Environment()
    servers = simpy.Resource(env, MMC.servers)
    arrivals, services = Random(f"{seed}/arrival"), Random(f"{seed}/service")
    waited = busy = 0.0

    def customer():
        nonlocal waited, busy
        arrived = env.now
        with servers.request() as request:
            yield request
            waited += env.now - arrived
            duration = services.expovariate(MMC.service_rate)
            yield env.timeout(duration)
            busy += duration

    def source():
        for _ in range(size):
            yield env.timeout(arrivals.expovariate(MMC.arrival_rate))
            env.process(customer())

    env.process(source())
    env.run()
    return {
        "mean_wait": waited / size,
        "mean_queue_length": waited / env.now,
        "utilisation": busy / env.now / MMC.servers,
    }


def clinic(size: int, seed: int) -> Figures:
    c = CLINIC
    graph = nx.Graph()
    graph.add_edges_from(clinic_edges(), weight=c.edge)

    @cache
    def distance(a, b):
        return nx.shortest_path_length(graph, a, b, weight="weight")

    env = simpy.Environment()
    rooms, nurses = simpy.Store(env), simpy.Store(env)
    rooms.items.extend(c.rooms)
    nurses.items.extend(c.nurse_homes)  # a nurse is known by a home node
    arrivals, treatments = Random(f"{seed}/arrival"), Random(f"{seed}/treatment")
    treatment = (c.treatment.low, c.treatment.high, c.treatment.mode)
    waited = stayed = nurse_busy = room_busy = 0.0

    def go_home(home, room, seized):
        nonlocal nurse_busy
        yield env.timeout(distance(room, home) / c.nurse_speed)
        nurse_busy += env.now - seized
        nurses.put(home)

    def patient():
        nonlocal waited, stayed, room_busy
        born = env.now
        yield env.timeout(distance(c.entrance, c.waiting) / c.patient_speed)
        seated = env.now
        room = yield rooms.get()
        room_seized = env.now
        home = yield nurses.get()
        nurse_seized = env.now
        waited += nurse_seized - seated
        yield env.timeout(distance(home, c.waiting) / c.nurse_speed)
        yield env.timeout(distance(c.waiting, room) / c.escort_speed)
        yield env.timeout(treatments.triangular(*treatment))
        room_busy += env.now - room_seized
        rooms.put(room)
        env.process(go_home(home, room, nurse_seized))
        yield env.timeout(distance(room, c.exit) / c.patient_speed)
        stayed += env.now - born

    def source():
        for _ in range(size):
            yield env.timeout(arrivals.expovariate(1 / c.mean_interarrival))
            env.process(patient())

    env.process(source())
    env.run()
    return {
        "mean_wait": waited / size,
        "mean_stay": stayed / size,
        "nurse_utilisation": nurse_busy / env.now / len(c.nurse_homes),
        "room_utilisation": room_busy / env.now / len(c.rooms),
    }


if __name__ == "__main__":
    main({"mmc": mmc, "clinic": clinic})
