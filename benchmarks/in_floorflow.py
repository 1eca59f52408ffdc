"""The workloads through floorflow's public interface, with all its default statistics."""

from itertools import product

from workloads import CLINIC, MMC, Cell, Figures, clinic_edges, main

import floorflow as ff

Model = ff.Model  # loads the library before the timing starts, as `import simpy` does


def mmc(size: int, seed: int) -> Figures:
    service = f"exponential(rate={MMC.service_rate})"
    results = Model(
        flow=[
            ff.Source(interarrival=f"exponential(rate={MMC.arrival_rate})", limit=size),
            ff.Service(name="desk", servers=MMC.servers, time=service),
            ff.Sink(),
        ]
    ).run(seed=seed)
    return {
        "mean_wait": results["desk.wait_mean"].mean,
        "mean_queue_length": results["desk.queue_mean"].mean,
        "utilisation": results["desk.utilization"].mean,
    }


def clinic(size: int, seed: int) -> Figures:
    results = clinic_model(size).run(seed=seed)
    return {
        "mean_wait": results["for_room.wait_mean"].mean + results["for_nurse.wait_mean"].mean,
        "mean_stay": results["done.time_in_system_mean"].mean,
        "nurse_utilisation": results["nurse.utilization"].mean,
        "room_utilisation": results["room.utilization"].mean,
    }


def clinic_model(size: int) -> ff.Model:
    c, t = CLINIC, CLINIC.treatment
    nurse = ff.NetworkResourcePool(
        kind="moving", home=list(map(str, c.nurse_homes)), speed=c.nurse_speed, finish_return=True
    )
    room = ff.NetworkResourcePool(kind="static", home=list(map(str, c.rooms)))
    return Model(
        plan=grid(),
        resources={"nurse": nurse, "room": room},
        flow=[
            ff.Source(interarrival=f"exponential(mean={c.mean_interarrival})", limit=size),
            ff.NetworkEnter(node=str(c.entrance), speed=c.patient_speed),
            ff.NetworkMoveTo(to=str(c.waiting)),
            ff.NetworkSeize(name="for_room", resources=["room"]),
            ff.NetworkSeize(name="for_nurse", resources=["nurse"]),
            ff.NetworkSendTo(resources=["nurse"], to_entity=True),
            ff.NetworkAttach(resources=["nurse"]),
            ff.NetworkMoveTo(to_resource="room", speed=c.escort_speed),
            ff.Delay(time=f"triangular({t.low}, {t.mode}, {t.high})"),
            ff.NetworkRelease(),
            ff.NetworkMoveTo(to=str(c.exit)),
            ff.Sink(name="done"),
        ],
    )


def grid() -> ff.Layout:
    def point(cell: Cell) -> tuple[float, float]:
        return cell[0] * CLINIC.edge, cell[1] * CLINIC.edge

    cells = product(range(CLINIC.side), repeat=2)
    return ff.Layout(
        tuple(ff.Node(str((x, y)), (point((x, y)),)) for x, y in cells),
        tuple(ff.Segment(str(a), str(b), (point(a), point(b))) for a, b in clinic_edges()),
    )


if __name__ == "__main__":
    main({"mmc": mmc, "clinic": clinic})
