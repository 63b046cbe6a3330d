about: A client attaches to a session and leaves it, and takes over its turn only by force.
claims: [sessions.liveness, sessions.first_title]
tags: [sessions, smoke]
needs: [real_api]
since: v0.113.0
steps:
  - request: POST /api/sessions/streams/
    body: {session_id: "gate-{{nonce}}", data: &data {inputs: {messages: [{role: user, parts: [{type: text, text: "title-{{nonce}}"}]}]}}}
    keep: {first: /turn_id}
    undo: DELETE /api/sessions/?session_id=gate-{{nonce}}
  - request: POST /api/sessions/streams/
    body: {session_id: "gate-{{nonce}}", force: true}
    keep: {watcher: /watcher_id}
  - request: GET /api/sessions/streams/?session_id=gate-{{nonce}}
    json: {/stream/flags: {contains: {is_attached: true, is_running: true}}, /stream/name: {equals: "title-{{nonce}}"}}
  - request: POST /api/sessions/streams/detach
    body: {session_id: "gate-{{nonce}}", watcher_id: "{{watcher}}"}
  - request: GET /api/sessions/streams/?session_id=gate-{{nonce}}
    json: {/stream/flags: {contains: {is_attached: false, is_running: true}}}
  - request: POST /api/sessions/streams/
    body: {session_id: "gate-{{nonce}}", force: true, data: *data}
    json: {/turn_id: {matches: \w, lacks: "{{first}}"}}
  - request: POST /api/sessions/streams/
    body: {session_id: "no such id", data: *data}
    status: 4xx
