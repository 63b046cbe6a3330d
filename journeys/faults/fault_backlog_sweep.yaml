about: A worker that catches up on a finished turn cancels nothing that another turn waits for.
claims: [faults.backlog, faults.card]
tags: [faults]
harnesses: [pi_core]
needs: [real_api, store, scripted_model]
snapshots: false
steps:
  - deployment: stop worker
  - reply: {contains: "done-{{nonce}}"}
  # The runner's own call, for a turn that began after the worker had looked at the session's turns.
  # No client could time a real turn so closely.
  - request: POST /api/sessions/interactions/
    body: {session_id: "{{session}}", turn_id: 00000000-0000-4000-8000-000000000001, token: later, kind: user_input}
    keep: {waiting: /interaction/id}
  - deployment: start worker
  - stored: records
    within: 120
    json: {/records/record_type=done: {count: 1}}
  - request: GET /api/sessions/interactions/{{waiting}}
    stays: 5
    json: {/interaction/status: {equals: pending}}
  - request: POST /api/sessions/interactions/transition
    body: {session_id: "{{session}}", token: later, status: cancelled}
