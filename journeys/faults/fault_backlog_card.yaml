about: A worker that catches up on earlier turns leaves an open card open.
claims: [faults.backlog, faults.card]
tags: [faults]
harnesses: [pi_core]
needs: [real_api, store, scripted_model]
snapshots: false
cases:
  worker_stop: {fault: stop worker, remedy: start worker}
  queues_stop: {fault: stop queues, remedy: start queues}
steps:
  - deployment: "{{fault}}"
  - reply: {contains: "done-{{nonce}}"}
  - say: This turn waits at a card.
  - call: bash
    input: {command: "touch ran-$$"}
    expect: asks
  - deployment: "{{remedy}}"
  - stored: records
    within: 120
    json: {/records/record_type=done: {count: 2}}
  - request: GET /api/sessions/interactions/{{card}}
    stays: 5
    json: {/interaction/status: {equals: pending}}
