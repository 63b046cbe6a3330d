about: Records read back in the order in which they happened, however they arrive, and only in their session.
claims: [records.order]
tags: [records, smoke]
needs: [real_api]
steps:
  - request: POST /api/sessions/records/ingest    # the index starts again in each turn
    body: {session_id: "gate-{{nonce}}", record_index: 0, timestamp: "2026-01-01T00:00:03Z", attributes: {text: third}}
  - request: POST /api/sessions/records/ingest
    body: {session_id: "gate-{{nonce}}-other", record_index: 0, timestamp: "2026-01-01T00:00:00Z", attributes: {text: other}}
  - request: POST /api/sessions/records/ingest
    body: {session_id: "gate-{{nonce}}", record_index: 0, timestamp: "2026-01-01T00:00:01Z", attributes: {text: first}}
  - request: POST /api/sessions/records/ingest
    body: {session_id: "gate-{{nonce}}", record_index: 1, timestamp: "2026-01-01T00:00:02Z", attributes: {text: second}}
  - request: POST /api/sessions/records/query
    body: {session_id: "gate-{{nonce}}"}
    within: 60
    json: {/records: {count: {at_least: 3}}}
  - request: POST /api/sessions/records/query
    body: {session_id: "gate-{{nonce}}"}
    json: {/records/*/attributes/text: {equals: [first, second, third]}}
