about: A card that is stored twice stays one, and cards are found by their kind and by whether they still wait.
claims: [approvals.settlement]
tags: [approvals, smoke]
needs: [real_api]
since: v0.113.0
steps:
  - request: POST /api/sessions/interactions/
    body: &card {session_id: "gate-{{nonce}}", token: approval, kind: user_approval}
    keep: {stored: /interaction/id}
    undo: DELETE /api/sessions/?session_id=gate-{{nonce}}
  - request: POST /api/sessions/interactions/
    body: *card
    json: {/interaction/id: {equals: "{{stored}}"}}
  - request: POST /api/sessions/interactions/
    body: {session_id: "gate-{{nonce}}", token: form, kind: user_input}
  - request: POST /api/sessions/interactions/transition
    body: {session_id: "gate-{{nonce}}", token: form, status: cancelled}
  - request: POST /api/sessions/interactions/query
    body: {query: {session_id: "gate-{{nonce}}", kind: user_input}, windowing: {limit: 5}}
    json: {/interactions/*/token: {equals: [form]}}
  - request: POST /api/sessions/interactions/query
    body: {query: {session_id: "gate-{{nonce}}", actionable_only: true}}
    json: {/interactions/*/token: {equals: [approval]}}
