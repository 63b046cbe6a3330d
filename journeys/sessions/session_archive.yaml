about: An archived session leaves the list until it is restored or used again, and a deleted one is gone.
claims: [sessions.archive, sessions.delete]
tags: [sessions, smoke]
needs: [real_api, store]
since: v0.111.0
steps:
  - request: PUT /api/sessions/streams/header?session_id=gate-{{nonce}}-kept    # the control
    body: {name: "{{nonce}}"}
    undo: DELETE /api/sessions/?session_id=gate-{{nonce}}-kept
  - request: PUT /api/sessions/streams/header?session_id=gate-{{nonce}}
    body: {name: "{{nonce}}"}
    undo: DELETE /api/sessions/?session_id=gate-{{nonce}}
  - request: POST /api/sessions/archive?session_id=gate-{{nonce}}
  - request: POST /api/sessions/query
    body: {search: "{{nonce}}"}
    json: &only_the_control {/sessions/*/session_id: {equals: ["gate-{{nonce}}-kept"]}}
  - request: POST /api/sessions/query
    body: {search: "{{nonce}}", include_archived: true}
    json: &both {/sessions: {count: 2}}
  - request: POST /api/sessions/unarchive?session_id=gate-{{nonce}}
  - request: POST /api/sessions/query
    body: {search: "{{nonce}}"}
    json: *both
  - request: POST /api/sessions/archive?session_id=gate-{{nonce}}
  - request: POST /api/sessions/streams/
    body: {session_id: "gate-{{nonce}}", data: {inputs: {messages: [{role: user, content: Hi.}]}}}
  - request: POST /api/sessions/query
    body: {search: "{{nonce}}"}
    json: *both
  - request: DELETE /api/sessions/?session_id=gate-{{nonce}}
  - request: POST /api/sessions/query
    body: {search: "{{nonce}}", include_archived: true, include_ended: true}
    json: *only_the_control
