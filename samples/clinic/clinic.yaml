# A day in an outpatient clinic. Patients check in and wait. A nurse takes each to triage and on
# to an exam room, where a doctor comes. Some need a scan, for which a nurse fetches the scanner.
floorflow: 1
title: Outpatient clinic
plan: clinic.dxf
time_unit: min

parameters:                      # try others with: floorflow run clinic.yaml --set nurses=3
  nurses: 4
  doctors: 4
  scanners: 1
  patients_per_hour: 15

resources:
  nurse: {kind: moving, capacity: nurses, home: Nurse station, speed: 1.3 m/s}
  doctor: {kind: moving, capacity: doctors, home: "Doctors' office", speed: 1.2 m/s}
  scanner: {kind: portable, capacity: scanners, home: Equipment store, speed: 0.8 m/s}
  triage room: {kind: static, home: Triage *}
  exam room: {kind: static, home: Exam *}

flow:
  - type: Source
    name: arrivals
    entity: patient
    rate: patients_per_hour / h
    until: 8 h                   # the doors close; the run goes on until everyone has left
  - {type: NetworkEnter, node: Entrance, speed: "uniform(0.8, 1.2)"}
  - {type: NetworkMoveTo, to: Reception}
  - {type: Service, name: check-in, servers: 1, time: "triangular(1, 2, 4)"}
  - {type: NetworkMoveTo, to: Waiting room}

  # A nurse fetches the patient for triage. Afterwards the patient goes back to wait.
  - {type: NetworkSeize, name: triage, resources: [triage room, nurse], reserve: false}
  - {type: NetworkSendTo, resources: [nurse], to_entity: true}
  - {type: NetworkAttach, resources: [nurse]}
  - {type: NetworkMoveTo, to_resource: triage room}
  - {type: Delay, time: "triangular(2, 4, 7)"}
  - {type: NetworkRelease}
  - {type: NetworkMoveTo, to: Waiting room}

  # When an exam room is free, a nurse takes the patient there and a doctor is called.
  - {type: NetworkSeize, name: rooming, resources: [exam room, nurse], reserve: false}
  - {type: NetworkSendTo, resources: [nurse], to_entity: true}
  - {type: NetworkAttach, resources: [nurse]}
  - {type: NetworkMoveTo, to_resource: exam room}
  - {type: NetworkRelease, resources: [nurse]}
  - {type: NetworkSeize, name: consultation, resources: [doctor]}
  - {type: NetworkSendTo, resources: [doctor], to_entity: true}
  - {type: Delay, time: "lognormal(mean=11, sd=4)"}
  - {type: NetworkRelease, resources: [doctor]}
  - {type: SelectOutput, name: needs scan, weights: {scan: 0.3, free the room: 0.7}}

  # A patient who holds a room goes ahead of those in the waiting room.
  - {type: NetworkSeize, name: scan, resources: [nurse, scanner], priority: 1, reserve: false}
  - {type: NetworkSendTo, resources: [nurse, scanner], to_entity: true}
  - {type: Delay, time: "uniform(4, 8)"}
  - {type: NetworkRelease, resources: [nurse, scanner]}     # the nurse takes the scanner back

  - {type: NetworkRelease, name: free the room, wrap_up: 2 min}
  - {type: SelectOutput, name: needs test, weights: {go for test: 0.35, go out: 0.65}}
  - {type: NetworkMoveTo, name: go for test, to: Blood draw}
  - {type: Service, name: blood draw, servers: 1, time: "triangular(3, 4, 8)"}
  - {type: NetworkMoveTo, name: go out, to: Entrance}
  - {type: NetworkExit}
  - {type: Sink, name: done}

run: {start: "08:00", replications: 30, seed: 1}
