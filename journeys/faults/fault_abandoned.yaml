about: A turn whose runner was killed stops counting as running, though nobody comes back to its session.
claims: [faults.not_running]
tags: [faults]
harnesses: [pi_core]
needs: [real_api, store, scripted_model]
snapshots: false
agent:
  runner: {permissions: {default: allow}}
steps:
  - reply: {contains: "done-{{nonce}}"}
  - say: The runner dies during this call.
  - call: bash
    input: {command: sleep 60}
    expect: unfinished
  - error: {matches: .}      # the control: a command that killed nothing lets the turn end well
  - request: GET /api/sessions/streams/?session_id={{session}}
    meanwhile: true
    within: 10
    json: {/stream/flags/is_running: {equals: true}}
  - {deployment: kill runner, meanwhile: true}
  - deployment: start runner
  - request: POST /api/sessions/streams/query      # the list, which reads the database
    body: {session_id: "{{session}}"}
    within: 420              # Agenta looks each minute for turns that have been silent for five
    json: {/streams/0/flags/is_running: {equals: false}}
  - request: GET /api/sessions/streams/?session_id={{session}}    # and this reads the locks
    within: 10
    json: {/stream/flags/is_running: {equals: false}}
