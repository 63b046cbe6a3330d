about: A session is listed under its agent and no other, as finished, with a title and a row for each turn.
claims: [sessions.of_agent, sessions.turns, sessions.liveness, sessions.first_title]
tags: [sessions, smoke]
harnesses: [pi_core]
needs: [real_api]
since: v0.106.0
steps:
  - save: other
  - save: mine
  - say: "first-{{nonce}}"
    revision: mine
    agent: {}
  - say: This is the second turn.
    revision: mine
    agent: {}
  - request: POST /api/sessions/turns/query
    body: {query: {session_id: "{{session}}"}, windowing: {order: ascending}}
    within: 30
    json: {/turns/*/turn_index: {equals: [0, 1]}, /turns/*/end_time: {count: 2}}
  - request: POST /api/sessions/query
    body: {references: [{id: "{{mine.workflow}}"}]}
    within: 30
    json: {/sessions/*/session_id: {equals: ["{{session}}"]}}
  - request: POST /api/sessions/query
    body: {references: [{id: "{{other.workflow}}"}]}
    json: {/sessions: {count: 0}}
  - request: POST /api/sessions/streams/query
    body: {session_id: "{{session}}"}
    within: 30
    json:
      /streams/0/flags/is_running: {equals: false}
      /streams/0/name: {contains: "first-{{nonce}}"}
