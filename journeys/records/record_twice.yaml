about: A record that is sent again replaces itself, and costs no other record its place.
claims: [records.twice]
tags: [records, smoke]
needs: [real_api]
# The runner sends a call's record again as its input grows. The repeats follow each other closely,
# so that the worker meets two of them in one batch.
steps:
  - request: POST /api/workflows/    # only for an id that no other run has
    body: {workflow: {slug: "gate-{{nonce}}"}}
    keep: {id: /workflow/id}
    undo: POST /api/workflows/{{id}}/archive
  - request: POST /api/sessions/records/ingest
    body: {session_id: "gate-{{nonce}}", record_index: 0, record_type: message, attributes: {text: before}}
  - &early
    request: POST /api/sessions/records/ingest
    body: {session_id: "gate-{{nonce}}", record_id: "{{id}}", record_index: 1, record_type: tool_call, attributes: {text: early}}
  - *early
  - request: POST /api/sessions/records/ingest
    body: {session_id: "gate-{{nonce}}", record_index: 2, record_type: message, attributes: {text: between}}
  - *early
  - request: POST /api/sessions/records/ingest
    body: {session_id: "gate-{{nonce}}", record_id: "{{id}}", record_index: 1, record_type: tool_call, attributes: {text: whole}}
  - request: POST /api/sessions/records/query
    body: {session_id: "gate-{{nonce}}"}
    within: 60
    json:
      /records/record_type=message/*/attributes/text: {equals: [before, between]}
      /records/record_type=tool_call/*/attributes/text: {equals: [whole]}
