about: A session's turns are paged in both directions, each once, and a turn keeps the end that it got first.
claims: [sessions.turns]
tags: [sessions, smoke]
needs: [real_api]
since: v0.113.0
# The journey plays the runner's part, which stores each turn.
steps:
  - request: PUT /api/sessions/streams/header?session_id=gate-{{nonce}}
    body: {name: Paged, description: In pages.}
    keep: {stream: /stream/id}
    undo: DELETE /api/sessions/?session_id=gate-{{nonce}}
  - request: POST /api/sessions/turns/
    body: {session_id: "gate-{{nonce}}", stream_id: "{{stream}}", harness_kind: pi_core, turn_index: 0, start_time: "2026-01-01T00:00:00Z"}
  - request: POST /api/sessions/turns/
    body: {session_id: "gate-{{nonce}}", stream_id: "{{stream}}", harness_kind: pi_core, turn_index: 1, start_time: "2026-01-02T00:00:00Z"}
    keep: {middle: /turn/id}
  - request: POST /api/sessions/turns/
    body: {session_id: "gate-{{nonce}}", stream_id: "{{stream}}", harness_kind: pi_core, turn_index: 2, start_time: "2026-01-03T00:00:00Z"}
  - request: POST /api/sessions/turns/query
    body: {query: &session {session_id: "gate-{{nonce}}"}, windowing: {order: descending, next: "{{middle}}", newest: "2026-01-02T00:00:00Z"}}
    json: {/turns/*/turn_index: {equals: [0]}}
  - request: POST /api/sessions/turns/query
    body: {query: *session, windowing: {order: ascending, next: "{{middle}}", oldest: "2026-01-02T00:00:00Z"}}
    json: {/turns/*/turn_index: {equals: [2]}}
  - request: POST /api/sessions/turns/complete
    body: {session_id: "gate-{{nonce}}", turn_index: 0, end_time: "2026-01-01T01:00:00Z"}
  - request: POST /api/sessions/turns/complete
    body: {session_id: "gate-{{nonce}}", turn_index: 0, end_time: "2026-01-01T02:00:00Z"}
    json: {/turn/end_time: {contains: "T01:00"}}
  - request: POST /api/sessions/turns/complete
    body: {session_id: "gate-{{nonce}}", turn_index: 3, end_time: "2026-01-01T02:00:00Z"}
    status: 404
