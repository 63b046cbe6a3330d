about: A record over 64 KiB is stored cut short, and still says which call it answers.
claims: [records.large]
tags: [records, limits, smoke]
needs: [real_api]
steps:
  - request: POST /api/sessions/records/ingest    # the control
    body: {session_id: "gate-{{nonce}}", record_index: 0, attributes: {type: tool_result, id: small, output: "whole-{{nonce}}"}}
  - request: POST /api/sessions/records/ingest
    body: {session_id: "gate-{{nonce}}", record_index: 1, attributes: {type: tool_result, id: large, output: "head-{{nonce}} {{x*66000}} tail-{{nonce}}"}}
  - request: POST /api/sessions/records/query
    body: {session_id: "gate-{{nonce}}"}
    within: 60
    json: {/records: {count: 2}}
    keep: {large: /records/record_index=1/0/record_id}
  - request: GET /api/sessions/records/{{large}}
    json:
      /record/attributes: {contains: {type: tool_result, id: large}}
      /record/attributes/output: {contains: "head-{{nonce}}", lacks: "tail-{{nonce}}"}
