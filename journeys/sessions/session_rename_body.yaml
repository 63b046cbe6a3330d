about: A rename whose body holds no name is refused, and not answered as if it had worked.
claims: [sessions.title]
tags: [sessions]
needs: [real_api]
since: v0.106.0
cases:
  empty: {body: {}}
  wrapped: {body: {header: {name: "new-{{nonce}}"}}}
steps:
  - request: PUT /api/sessions/streams/header?session_id=gate-{{nonce}}
    body: {name: "old-{{nonce}}"}
    undo: DELETE /api/sessions/?session_id=gate-{{nonce}}
  - request: PUT /api/sessions/streams/header?session_id=gate-{{nonce}}
    body: "{{body}}"
    status: 4xx
