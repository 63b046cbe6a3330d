about: A second project's key cannot change, list or open the first project's agent, secret, session, card or files.
claims: [api.projects_apart]
tags: [api]
needs: [real_api, store]
since: v0.113.0
steps:
  - save: mine
    body: {uri: "agenta:custom:mock:v0", parameters: {key: pass}}
  - request: POST /api/secrets/
    body:
      slug: "gate-{{nonce}}"
      header: {name: "mine-{{nonce}}"}
      secret: {kind: custom_secret, data: {secret: {format: text, content: "hush-{{nonce}}"}}}
    keep: {secret: /id}
    undo: DELETE /api/secrets/{{secret}}
  - request: PUT /api/sessions/streams/header?session_id=gate-{{nonce}}
    body: {name: "mine-{{nonce}}"}
    undo: DELETE /api/sessions/?session_id=gate-{{nonce}}
  - request: POST /api/sessions/streams/heartbeat
    body: {session_id: "gate-{{nonce}}", replica_id: gate, turn_id: "mine-{{nonce}}"}
  - request: POST /api/sessions/interactions/
    body: {session_id: "gate-{{nonce}}", token: "card-{{nonce}}", kind: user_approval}
    keep: {waiting: /interaction/id}
  - request: POST /api/mounts/
    body: {mount: {slug: "gate-{{nonce}}", session_id: "gate-{{nonce}}"}}
    keep: {drive: /mount/id}
  - request: PUT /api/mounts/{{drive}}/files?path=mine.txt
    content: "mine-{{nonce}}"

  # Each of these may be refused, or do nothing.
  - request: PUT /api/workflows/{{mine.workflow}}
    key: second_project
    body: {workflow: {id: "{{mine.workflow}}", name: Taken}}
    status: &no_error 2xx or 403 or 4xx
  - {request: "POST /api/workflows/{{mine.workflow}}/archive", key: second_project, status: *no_error}
  - {request: "POST /api/workflows/revisions/{{mine.id}}/archive", key: second_project, status: *no_error}
  - {request: "PUT /api/secrets/{{secret}}", key: second_project, body: {header: {name: Taken}}, status: *no_error}
  - {request: "DELETE /api/secrets/{{secret}}", key: second_project, status: *no_error}
  - {request: "PUT /api/mounts/{{drive}}/files?path=mine.txt", key: second_project, content: Taken, status: *no_error}
  - {request: "DELETE /api/mounts/{{drive}}/files?path=mine.txt", key: second_project, status: *no_error}
  - {request: "POST /api/mounts/{{drive}}/archive", key: second_project, status: *no_error}
  - request: POST /api/sessions/interactions/cancel-stale
    key: second_project
    body: {session_id: "gate-{{nonce}}", turn_id: other}
    status: *no_error
  - request: POST /api/sessions/streams/heartbeat    # the same session id, with a lock of its own
    key: second_project
    body: {session_id: "gate-{{nonce}}", replica_id: other, turn_id: other}
    json: {/is_current_turn: {equals: true}}
  - {request: "DELETE /api/sessions/streams/?session_id=gate-{{nonce}}", key: second_project, status: *no_error}
  - {request: "POST /api/sessions/archive?session_id=gate-{{nonce}}", key: second_project, status: *no_error}
  - {request: "DELETE /api/sessions/?session_id=gate-{{nonce}}", key: second_project, status: *no_error}
  - {request: "POST /api/mounts/{{drive}}/sign", key: second_project, status: &refused 403 or 4xx}
  - {request: "GET /api/secrets/gate-{{nonce}}", key: second_project, status: *refused}
  - request: POST /api/mounts/files/export
    key: second_project
    body: {mounts: [{mount_id: "{{drive}}"}]}
    status: *refused
  - request: POST /api/sessions/interactions/{{waiting}}/respond
    key: second_project
    headers: {idempotency-key: "{{nonce}}"}
    body: {answer: {approved: true}}
    status: *refused

  - request: POST /api/workflows/revisions/retrieve
    body: {workflow_ref: {slug: "{{mine.slug}}"}}
    json: {/workflow_revision/id: {equals: "{{mine.id}}"}}
  - request: GET /api/workflows/{{mine.workflow}}
    json: {/workflow: {text: {contains: "{{mine.slug}}", lacks: [Taken, deleted_at]}}}
  - request: GET /api/secrets/gate-{{nonce}}
    json: {/header/name: {equals: "mine-{{nonce}}"}}
  - request: GET /api/mounts/{{drive}}/files?read=mine.txt
    json: {/content: {equals: "mine-{{nonce}}"}}
  - request: GET /api/sessions/interactions/{{waiting}}
    json: {/interaction/status: {equals: pending}}
  - request: POST /api/sessions/query
    body: {session_ids: ["gate-{{nonce}}"]}
    json: {/sessions/*/name: {equals: ["mine-{{nonce}}"]}, /sessions/0/flags/is_running: {equals: true}}
