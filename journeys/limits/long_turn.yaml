about: A session's second turn outlasts a heartbeat and a silence of 35 seconds, and is listed as running.
claims: [limits.long_turn]
tags: [limits, sessions]
harnesses: [pi_core]
needs: [real_api]
agent:
  runner: {permissions: {default: allow}}
steps:
  - say: The first turn leaves its locks behind.
  - say: The second is slow.
  - call: bash
    input: {command: "sleep 35; echo {{nonce}}-$((6 * 7))"}
    expect: ran
    output: {contains: "{{nonce}}-42"}
  - request: POST /api/sessions/streams/query
    meanwhile: true
    body: {session_id: "{{session}}"}
    within: 20
    json: {/streams/0/flags/is_running: {equals: true}}
  - request: POST /api/sessions/streams/query
    body: {session_id: "{{session}}"}
    within: 30
    json: {/streams/0/flags/is_running: {equals: false}}
