about: All that a conversation made reads back by every route, and none shows it to another project.
claims: [api.read_back, api.projects_apart]
tags: [api, smoke]
harnesses: [pi_core]
needs: [real_service, store]
since: v0.113.0
steps:
  - save: mine
  - request: PUT /api/workflows/{{mine.workflow}}    # as the web app marks an agent
    body: {workflow: {id: "{{mine.workflow}}", flags: {is_application: true}}}
  - request: POST /api/secrets/
    body:
      slug: "gate-{{nonce}}-secret"
      header: {name: "gate-{{nonce}}-secret"}
      secret: {kind: custom_secret, data: {secret: {format: text, content: "hush-{{nonce}}"}}}
    keep: {secret: /id}
    undo: DELETE /api/secrets/{{secret}}
  - request: POST /api/triggers/schedules/
    body:
      schedule:
        name: "gate-{{nonce}}"
        flags: {is_active: false}
        data: {event_key: yearly, schedule: 0 0 1 1 *, references: {workflow_variant: {id: "{{mine.variant}}"}}}
    keep: {schedule: /schedule/id}
    undo: DELETE /api/triggers/schedules/{{schedule}}
  - request: POST /api/sessions/attachments?session_id={{session}}
    form: {idempotency_key: "{{nonce}}", file: {name: given.txt, text: "given-{{nonce}}"}}
    keep: {attachment: /attachment/attachment_id}
  - say: "first-{{nonce}}"
    revision: mine
    agent: {}
  - call: write
    input: {path: "kept-{{nonce}}.txt", content: "written-{{nonce}}"}
    card: approve
    expect: ran
    output: {contains: "kept-{{nonce}}.txt"}
  # Workers store these after the stream has ended.
  - stored: {file: "kept-{{nonce}}.txt"}
    json: {/content: {equals: "written-{{nonce}}"}}
  - request: POST /api/sessions/turns/query
    body: {query: {session_id: "{{session}}"}, windowing: {order: descending, limit: 1}}
    within: 30
    keep: {row: /turns/0/id, stream: /turns/0/stream_id}
    json: {/turns/0/end_time: {matches: \d}}
  - request: POST /api/sessions/records/query
    body: {session_id: "{{session}}"}
    within: 30
    keep: {record: /records/0/record_id}
    json: {/records/record_type=done: {count: 2}}
  - request: POST /api/spans/query
    body:
      filtering:
        conditions: [{field: trace_id, value: "{{trace}}"}, {field: span_type, value: workflow}]
    within: 30
    keep: {span: /spans/0/span_id}
  - sweep:
      session_id: "{{session}}"
      stream_id: "{{stream}}"
      turn_id: "{{row}}"
      record_id: "{{record}}"
      interaction_id: "{{card}}"
      attachment_id: "{{attachment}}"
      mount_id: "{{mount}}"
      path: "kept-{{nonce}}.txt"
      trace_id: "{{trace}}"
      span_id: "{{span}}"
      secret_id_or_slug: "{{secret}}"
      schedule_id: "{{schedule}}"
      workflow_id: "{{mine.workflow}}"
      workflow_slug: "{{mine.slug}}"
      workflow_variant_id: "{{mine.variant}}"
      workflow_revision_id: "{{mine.id}}"
      application_id: "{{mine.workflow}}"
      application_slug: "{{mine.slug}}"
      application_variant_id: "{{mine.variant}}"
      application_revision_id: "{{mine.id}}"
