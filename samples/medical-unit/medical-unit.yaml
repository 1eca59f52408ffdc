# A day of a company's yearly health checks. Each kind of employee must see some of twelve
# specialists, in any order, and then a physician who signs the certificate.
floorflow: 1
title: Company health check
time_unit: min

parameters:                      # try: floorflow run medical-unit.yaml --set eye_doctors=2
  eye_doctors: 1
  physicians: 2

resources:
  nurse:
    shifts:
      early: {hours: 07:30-13:00, capacity: 2}
      late: {hours: 13:00-19:00, capacity: 2}
  physician: {capacity: physicians, hours: [08:30-12:30, 13:00-19:00]}
  ENT doctor: {hours: 09:00-19:00}
  dentist: {hours: 09:00-19:00}

flow:
  - {type: Source, name: office staff, entity: clerk, rate: 4 / h, until: "13:30"}
  - {type: Source, name: shop floor, entity: machinist, rate: 3 / h, until: "13:30"}
  - {type: Source, name: depot, entity: driver, rate: 2 / h, until: "13:30"}
  - {type: Source, name: canteen, entity: cook, rate: 1 / h, until: "13:30"}
  - {type: Service, name: registration, time: "triangular(1, 2, 4)"}

  - type: GroupQueue
    name: waiting room
    visits:                      # the probability that each must see a specialist
      clerk: {blood test: 1, eyes: 0.7, ECG: 0.4, orthopaedist: 0.3, psychologist: 0.1}
      machinist: {blood test: 1, eyes: 0.5, hearing: 1, lungs: 0.8, chest X-ray: 0.5, skin: 0.3, orthopaedist: 0.4}
      driver: {blood test: 1, eyes: 1, hearing: 0.6, ECG: 1, neurologist: 1, psychologist: 0.6}
      cook: {blood test: 1, chest X-ray: 1, skin: 1, throat: 1, teeth: 1}
    next: certificate

  # People wait in the one room and take the first specialist who is free.
  - {type: Service, name: eyes, servers: eye_doctors, time: "lognormal(mean=11, sd=3)"}
  - {type: Service, name: blood test, resources: [nurse], time: "triangular(3, 4, 8)"}
  - {type: Service, name: ECG, resources: [nurse], time: "triangular(5, 7, 10)"}
  - {type: Service, name: hearing, time: "triangular(6, 8, 12)"}
  - {type: Service, name: lungs, time: "triangular(7, 10, 15)"}
  - {type: Service, name: chest X-ray, time: "triangular(4, 5, 9)"}
  - {type: Service, name: orthopaedist, time: "lognormal(mean=12, sd=4)"}
  - {type: Service, name: neurologist, time: "lognormal(mean=14, sd=4)"}
  - {type: Service, name: psychologist, time: "lognormal(mean=18, sd=5)"}
  - {type: Service, name: skin, time: "lognormal(mean=8, sd=3)"}
  - {type: Service, name: throat, resources: [ENT doctor], time: "lognormal(mean=8, sd=3)"}
  - {type: Service, name: teeth, resources: [dentist], time: "lognormal(mean=12, sd=4)"}

  - {type: Service, name: certificate, resources: [physician], time: "lognormal(mean=7, sd=2)"}
  - {type: Sink, name: done, target: 2 h}

run: {start: "07:30", replications: 30, seed: 1}
