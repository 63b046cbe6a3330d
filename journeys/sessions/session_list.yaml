about: The list of sessions is searched by title, puts the last activity first, and pages without loss.
claims: [sessions.list]
tags: [sessions, smoke]
needs: [real_api]
since: v0.111.0
steps:
  - request: PUT /api/sessions/streams/header?session_id=gate-{{nonce}}-a
    body: {name: "Plan {{nonce}}"}
    undo: DELETE /api/sessions/?session_id=gate-{{nonce}}-a
  - request: PUT /api/sessions/streams/header?session_id=gate-{{nonce}}-b
    body: {name: "{{nonce}} 100% done"}
    undo: DELETE /api/sessions/?session_id=gate-{{nonce}}-b
  - request: PUT /api/sessions/streams/header?session_id=gate-{{nonce}}-c
    body: {name: "{{nonce}} 1000 done"}
    undo: DELETE /api/sessions/?session_id=gate-{{nonce}}-c
  - request: PUT /api/sessions/streams/header?session_id=gate-{{nonce}}-a    # now the last active
    body: {name: "New plan {{nonce}}"}
  - request: POST /api/sessions/query
    body: {search: "{{nonce}}"}
    json: {/sessions/*/session_id: {equals: ["gate-{{nonce}}-a", "gate-{{nonce}}-c", "gate-{{nonce}}-b"]}}
  - request: POST /api/sessions/query
    body: {search: "NEW PLAN {{nonce}}"}
    json: {/sessions/*/session_id: {equals: ["gate-{{nonce}}-a"]}}
  - request: POST /api/sessions/query    # a percent sign is no wildcard
    body: {search: "{{nonce}} 100%"}
    json: {/sessions/*/session_id: {equals: ["gate-{{nonce}}-b"]}}
  - request: POST /api/sessions/query
    body: {search: "{{nonce}}", windowing: {limit: 2}}
    json: {/sessions/*/session_id: {equals: ["gate-{{nonce}}-a", "gate-{{nonce}}-c"]}}
    keep: {last: /sessions/-1/id, time: /sessions/-1/created_at}
  - request: POST /api/sessions/query
    body: {search: "{{nonce}}", windowing: {limit: 2, next: "{{last}}", newest: "{{time}}"}}
    json: {/sessions/*/session_id: {equals: ["gate-{{nonce}}-b"]}}
  - request: POST /api/sessions/query    # a limit of 0 must not mean every session
    body: {search: "{{nonce}}", windowing: {limit: 0}}
    status: 4xx
