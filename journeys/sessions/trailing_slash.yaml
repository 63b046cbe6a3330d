about: An API route answers alike with and without its last slash, and redirects nowhere.
claims: [access.trailing_slash]
tags: [sessions, smoke]
needs: [real_api]
steps:
  - request: POST /api/sessions/streams/query    # the control: the route as it is declared
    body: {session_id: "gate-{{nonce}}"}
    json: {/count: {equals: 0}}
  - request: POST /api/sessions/streams/query/
    body: {session_id: "gate-{{nonce}}"}
    json: {/count: {equals: 0}}
  - request: GET /api/sessions/mounts?session_id=gate-{{nonce}}
    json: {/count: {equals: 0}}
