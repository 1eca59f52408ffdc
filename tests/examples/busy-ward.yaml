# Many features at once, for tests of what must hold whatever a model does.
floorflow: 1
plan: {file: escort.svg, scale: 1}
time_unit: min

parameters: {nurses: 3}

resources:
  nurse: {kind: moving, capacity: nurses, home: Station, speed: "uniform(1, 1.5)", loaded_speed: 0.9}
  porter: {kind: moving, home: [Entrance, Corridor], on_release: stay, choose: nearest}
  scanner: {kind: portable, capacity: 2, home: Corridor, speed: 0.7}
  bed: {kind: static, capacity: 4, home: [Room, Station]}

flow:
  - {type: Source, name: walk-ins, entity: walker, rate: 14 / h, until: 10 h, attributes: {size: "gamma(shape=2, scale=1)"}}
  - {type: Source, name: ambulance, entity: urgent, rate: 5 / h, until: 10 h, priority: 1, attributes: {size: 3}}
  - {type: NetworkEnter, node: [Entrance, Corridor], speed: "normal(mean=1, sd=0.1)"}
  - {type: Service, name: desk, time: "exponential(mean=2)", queue_capacity: 3, shape: Corridor}
  - {type: NetworkSeize, name: admit, resources: [bed, [nurse, porter]], reserve: false, timeout: 15, unserved: left}
  - {type: NetworkSendTo, to_entity: true}
  - {type: NetworkAttach}
  - {type: NetworkMoveTo, to_resource: bed}
  - {type: NetworkRelease, resources: [[nurse, porter]]}
  - {type: Delay, name: rest, time: "weibull(shape=2, scale=entity.size)"}
  - {type: SelectOutput, weights: {scan: 1, rest: 1, go: 2}}
  - {type: NetworkSeize, name: scan, resources: [nurse, nurse, scanner], timeout: 5}
  - {type: NetworkSendTo, to_entity: true}
  - {type: Delay, time: "triangular(1, 2, 4)"}
  - {type: NetworkRelease, name: go, wrap_up: "discrete({0: 1, 30 s: 1})"}
  - {type: NetworkMoveTo, to: Entrance}
  - {type: Sink, name: done}
  - {type: Sink, name: left}

run: {replications: 3}
