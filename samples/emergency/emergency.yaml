# An emergency department with about 40,000 attendances a year. Triage class 1 is the most urgent.
floorflow: 1
title: Emergency department
plan: emergency.dxf
time_unit: min

parameters:                      # try: floorflow run emergency.yaml --set night_doctors=3
  day_doctors: 3
  night_doctors: 2
  porters: 2
  ward_wait: 90                  # on average, from the decision to admit until a ward has a bed
  patience: lognormal(mean=100, sd=60)     # how long a patient will wait for a cubicle

resources:
  doctor:
    kind: moving
    home: Staff base
    shifts:                      # a crew spends its first 15 minutes on the handover
      day: {hours: 08:15-20:00, capacity: day_doctors}
      night: {hours: 20:15-08:00, capacity: night_doctors}
      early: {hours: 07:00-15:00, capacity: 1}
      late: {hours: 15:00-23:00, capacity: 1}
  porter: {kind: moving, capacity: porters, home: Porters, loaded_speed: 0.8 m/s}
  triage room: {kind: static, home: Triage *}
  resus bed: {kind: static, home: Resus *}
  cubicle: {kind: static, home: Cubicle *}
  x-ray room: {kind: static, home: X-ray}

flow:
  - type: Source
    name: arrivals
    entity: patient
    per_hour: [3, 2.4, 2, 1.8, 1.6, 1.6, 1.8, 2.6, 4, 5.8, 6.6, 6.8,
               6.6, 6.4, 6.2, 6, 6, 6.2, 6.4, 6.2, 5.6, 5, 4.2, 3.6]
    attributes:
      triage: "discrete({1: 2, 2: 15, 3: 43, 4: 40})"
      admitted: "chance({1: 0.84, 2: 0.58, 3: 0.32, 4: 0.06}[entity.triage])"
      door: "'Ambulance entrance' if entity.triage == 1 else 'Entrance'"
    priority: 4 - entity.triage
  - {type: NetworkEnter, node: entity.door, speed: 1 m/s}

  # Class 1 goes straight to resuscitation, and takes a doctor from other work.
  - {type: SelectOutput, name: critical, conditions: {resus: entity.triage == 1}, next: walk in}
  - type: NetworkSeize
    name: resus
    resources: [[resus bed, cubicle], doctor]
    reserve: false
    preempt: resume
  - {type: NetworkMoveTo, to_resource: [resus bed, cubicle], next: doctor comes}

  # The others are triaged in turn, then wait by class for a cubicle. Classes 3 and 4 may give up.
  - {type: NetworkMoveTo, name: walk in, to: Reception}
  - {type: Service, name: booking, time: "triangular(1, 2, 4)"}
  - {type: NetworkMoveTo, to: Waiting room}
  - {type: NetworkSeize, name: triage, resources: [triage room], priority: 0}
  - {type: NetworkMoveTo, to_resource: triage room}
  - {type: Delay, time: "triangular(4, 7, 13)"}
  - {type: NetworkRelease}
  - {type: NetworkMoveTo, to: Waiting room}
  - type: NetworkSeize
    name: bed
    resources: [cubicle]
    timeout: inf if entity.triage == 2 else patience
    unserved: walk out
  - {type: NetworkMoveTo, to_resource: cubicle}
  - {type: NetworkSeize, name: assessment, resources: [doctor]}

  - {type: NetworkSendTo, name: doctor comes, to_entity: true}
  - {type: TimeMeasureEnd, name: door to doctor, by: [triage, hour], target: 1 h}
  - {type: Delay, time: "lognormal(mean=24, sd=9) * (2 if entity.triage == 1 else 1)"}
  - {type: NetworkRelease, resources: [doctor], wrap_up: 10}       # writing the notes

  # The patient keeps the bed while a porter takes them to X-ray and back.
  - {type: SelectOutput, name: needs x-ray, weights: {x-ray: 35, treatment: 65}}
  - {type: NetworkSeize, name: x-ray, resources: [x-ray room, porter], reserve: false}
  - {type: Assign, attributes: {bed: entity.node}}
  - {type: NetworkSendTo, to_entity: true}
  - {type: NetworkAttach}
  - {type: NetworkMoveTo, to: X-ray}
  - {type: Delay, time: "triangular(6, 10, 18)"}
  - {type: NetworkMoveTo, to: entity.bed}
  - {type: NetworkRelease, resources: [x-ray room, porter]}
  - type: Delay
    name: treatment
    time: "lognormal(mean=42, sd=22) * {1: 3, 2: 3, 3: 2, 4: 1}[entity.triage]"

  # Some are admitted and the rest go home. Either way the bed is then cleaned.
  - {type: SelectOutput, name: admit, conditions: {wait for ward: entity.admitted}, next: discharge}
  - {type: Delay, name: wait for ward, time: "lognormal(mean=ward_wait, sd=0.7 * ward_wait)"}
  - {type: NetworkSeize, name: transfer, resources: [porter]}
  - {type: NetworkSendTo, to_entity: true}
  - {type: NetworkAttach}
  - {type: NetworkMoveTo, to: Ward lifts}
  - {type: NetworkRelease, wrap_up: 15, next: done}                # the porter is on the ward
  - {type: NetworkRelease, name: discharge, wrap_up: 10}
  - {type: NetworkMoveTo, to: Entrance}
  - {type: Sink, name: done, by: triage, target: 4 h}
  - {type: NetworkMoveTo, name: walk out, to: Entrance}
  - {type: Sink, name: unseen, by: triage}

run: {warmup: 1 d, duration: 8 d, replications: 20, seed: 1}
