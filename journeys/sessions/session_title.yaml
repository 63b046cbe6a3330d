about: A session's title can be set and cleared, and a title of spaces is refused and changes nothing.
claims: [sessions.title]
tags: [sessions, smoke]
needs: [real_api]
since: v0.106.0
steps:
  - request: PUT /api/sessions/streams/header?session_id=gate-{{nonce}}
    body: {name: "Café {{nonce}}", description: "about-{{nonce}}"}
    undo: DELETE /api/sessions/?session_id=gate-{{nonce}}
  - request: GET /api/sessions/streams/?session_id=gate-{{nonce}}
    json: {/stream: {contains: {name: "Café {{nonce}}", description: "about-{{nonce}}"}}}
  - request: PUT /api/sessions/streams/header?session_id=gate-{{nonce}}
    body: {name: "   "}
    status: 4xx
  - request: GET /api/sessions/streams/?session_id=gate-{{nonce}}
    json: {/stream/name: {equals: "Café {{nonce}}"}}
  - request: PUT /api/sessions/streams/header?session_id=gate-{{nonce}}
    body: {name: ""}
  - request: GET /api/sessions/streams/?session_id=gate-{{nonce}}
    json: {/stream: {text: {contains: "about-{{nonce}}", lacks: Café}}}
