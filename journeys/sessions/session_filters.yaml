about: The list of sessions filters by id and by liveness, counts past its page, and shows the last message.
claims: [sessions.filters]
tags: [sessions, smoke]
needs: [real_api]
since: v0.112.1
steps:
  - request: PUT /api/sessions/streams/header?session_id=gate-{{nonce}}-idle
    body: {name: "{{nonce}}"}
    undo: DELETE /api/sessions/?session_id=gate-{{nonce}}-idle
  - request: POST /api/sessions/streams/
    body: {session_id: "gate-{{nonce}}-busy", data: {inputs: {messages: [{role: user, content: Hi.}]}}}
    undo: DELETE /api/sessions/?session_id=gate-{{nonce}}-busy
  - request: POST /api/sessions/query
    body:
      session_ids: &both ["gate-{{nonce}}-idle", "gate-{{nonce}}-busy"]
      windowing: {limit: 1}
      include_total: true
    json: {/sessions: {count: 1}, /total: {equals: 2}}
  - request: POST /api/sessions/query
    body: {session_ids: *both, session: {liveness: {is_running: true}}}
    json: {/sessions/*/session_id: {equals: ["gate-{{nonce}}-busy"]}}
  - request: POST /api/sessions/query
    body: {session_ids: *both, exclude: {session_ids: ["gate-{{nonce}}-busy"]}}
    json: {/sessions/*/session_id: {equals: ["gate-{{nonce}}-idle"]}}
  - request: POST /api/sessions/query    # no ids is not the same as no filter
    body: {session_ids: []}
    json: {/sessions: {count: 0}}
  - request: POST /api/sessions/records/ingest
    body:
      session_id: "gate-{{nonce}}-idle"
      record_type: message
      record_source: agent
      record_index: 0
      timestamp: "2026-01-01T00:00:00Z"
      attributes: {type: message, text: "last-{{nonce}}"}
  - request: POST /api/sessions/query
    body: {session_ids: *both, expand: [last_message]}
    within: 60
    json: {/sessions/*/last_message/text: {equals: ["last-{{nonce}}"]}}
  - request: POST /api/sessions/query    # a misspelt filter must not list everything
    body: {sesion_ids: *both}
    status: 4xx
