about: A session's row follows the runner's heartbeats, and a turn that was displaced cannot take it back.
claims: [sessions.liveness]
tags: [sessions, smoke]
needs: [real_api]
since: v0.106.0
# The journey plays the runner's part, for a session that no runner holds.
steps:
  - request: PUT /api/sessions/streams/header?session_id=gate-{{nonce}}
    body: {name: "mine-{{nonce}}"}
    undo: DELETE /api/sessions/?session_id=gate-{{nonce}}
  - request: POST /api/sessions/streams/heartbeat
    body: &first {session_id: "gate-{{nonce}}", replica_id: gate, turn_id: "first-{{nonce}}", name: Proposed}
    json: {/is_current_turn: {equals: true}}
  - request: POST /api/sessions/streams/query
    body: &session {session_id: "gate-{{nonce}}"}
    json: {/streams/0/flags/is_running: {equals: true}, /streams/0/name: {equals: "mine-{{nonce}}"}}
  - request: POST /api/sessions/streams/heartbeat
    body: &first_ends {session_id: "gate-{{nonce}}", replica_id: gate, turn_id: "first-{{nonce}}", is_running: false}
  - request: POST /api/sessions/streams/query
    body: *session
    json: {/streams/0/flags/is_running: {equals: false}}
  - request: POST /api/sessions/streams/heartbeat
    body: &second {session_id: "gate-{{nonce}}", replica_id: gate, turn_id: "second-{{nonce}}"}
    json: {/is_current_turn: {equals: true}}
  - request: POST /api/sessions/streams/heartbeat    # two late beats of the first turn
    body: *first
    json: {/is_current_turn: {equals: false}}
  - request: POST /api/sessions/streams/heartbeat
    body: *first_ends
  - request: POST /api/sessions/streams/query
    body: *session
    json: {/streams/0/flags/is_running: {equals: true}, /streams/0/turn_id: {equals: "second-{{nonce}}"}}
  - request: POST /api/sessions/streams/             # Stop
    body: *session
  - request: POST /api/sessions/streams/heartbeat
    body: *second
    json: {/is_current_turn: {equals: false}, /stream/flags/is_running: {equals: false}}
