about: A session takes one turn at a time, and one that was ended is listed again when it is resumed.
claims: [sessions.one_turn, sessions.revive]
tags: [sessions, smoke]
needs: [real_api]
steps:
  - request: POST /api/sessions/streams/
    body: &message
      session_id: "gate-{{nonce}}"
      prompt: Hi.            # for releases before v0.106.0
      data: {inputs: {messages: [{role: user, content: Hi.}]}}
    undo: DELETE /api/sessions/?session_id=gate-{{nonce}}
  - request: POST /api/sessions/streams/query
    body: &session {session_id: "gate-{{nonce}}"}
    json: {/streams/*/flags/is_running: {equals: [true]}}
    keep: {row: /streams/0/id}
  - request: POST /api/sessions/streams/
    body: *message
    status: 409
  - request: DELETE /api/sessions/streams/?session_id=gate-{{nonce}}
  - request: POST /api/sessions/streams/query
    body: *session
    json: {/streams: {count: 0}}
  - request: POST /api/sessions/streams/
    body: *message
  - request: POST /api/sessions/streams/query
    body: *session
    json: {/streams/*/id: {equals: ["{{row}}"]}, /streams/*/flags/is_running: {equals: [true]}}
