# Two servers that change over between two types. As scheduled here, done.count.wheat = 17
# and done.count.rye = 0, worth 51. The best schedule is worth 111.
floorflow: 1

flow:
  - {type: Source, entity: wheat, at: [0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 9, 33, 35, 36, 40, 41, 44]}
  - {type: Source, entity: rye, at: [10, 12, 15, 16, 18, 20, 20, 22, 23, 25, 27, 30, 46]}
  - type: ChangeoverStation
    name: mill
    slot: 10
    slots: 5
    queue_capacity: null
    servers:
      A:
        initial: wheat
        queue_capacity: 1
        time: {wheat: 2, rye: 5}
        changeover: {wheat: {rye: 3}, rye: {wheat: 2}}
        schedule: [wheat, wheat, wheat, wheat, wheat]
      B:
        initial: wheat
        queue_capacity: 2
        time: {wheat: 3, rye: 6}
        changeover: {wheat: {rye: 4}, rye: {wheat: 5}}
        schedule: [wheat, wheat, wheat, wheat, wheat]
  - {type: Sink, name: done}

run: {duration: 50}

optimize:
  maximize: 3 * done.count.wheat + 7 * done.count.rye
  schedule: mill
