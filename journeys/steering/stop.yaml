about: Stop ends a turn in the middle of a call, and the session takes the next message.
claims: [steering.stop]
tags: [steering]
harnesses: [pi_core]
agent:
  tools: [read, bash, edit, write, grep, find, ls]    # before v0.107.0, only those listed are offered
  runner: {permissions: {default: allow}}
steps:
  - call: bash               # the runner hears of a Stop at its next heartbeat, up to 30 s later
    input: {command: "sleep 90; echo {{nonce}}"}
    expect: unfinished
  - request: GET /api/sessions/streams/?session_id={{session}}
    meanwhile: true
    within: 10
    json: {/stream/flags/is_running: {equals: true}}
  - interrupt: stop
  - say: Go on with something else.
  - call: bash
    input: {command: "echo {{nonce}}-$((6 * 7))"}
    expect: ran
    output: {contains: "{{nonce}}-42"}
