about: An attachment is stored once, typed by its content, and returned unchanged to its own session only.
claims: [attachments.upload, attachments.own_session]
tags: [attachments, smoke]
needs: [real_api, store]
since: v0.107.0
steps:
  - request: POST /api/sessions/attachments?session_id=gate-{{nonce}}
    form: &upload
      idempotency_key: "{{nonce}}"
      file: {name: "café (1).png", type: text/plain, base64: &png iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==}
    json: {/attachment: {contains: {filename: "café (1).png", media_type: image/png, size: 70}}}
    keep: {file: /attachment/attachment_id}
    undo: DELETE /api/sessions/?session_id=gate-{{nonce}}
  - request: POST /api/sessions/attachments?session_id=gate-{{nonce}}    # a retry
    form: *upload
    json: {/attachment/attachment_id: {equals: "{{file}}"}}
  - request: POST /api/sessions/attachments?session_id=gate-{{nonce}}
    form: {idempotency_key: "{{nonce}}", file: {name: "café (1).png", text: Something else.}}
    status: 409
  - request: GET /api/sessions/attachments/{{file}}/content?session_id=gate-{{nonce}}
    read: base64
    output: {equals: *png}
  - request: GET /api/sessions/attachments/{{file}}/content?session_id=gate-{{nonce}}-other
    status: 404
  - request: POST /api/sessions/attachments/reference
    body: {session_id: "gate-{{nonce}}-other", attachment_ids: ["{{file}}"]}
    status: 404
  - request: GET /api/sessions/mounts/?session_id=gate-{{nonce}}    # the originals are in no mount that can be edited
    json: {/mounts: {count: 0}}
  - request: POST /api/sessions/attachments?session_id=gate-{{nonce}}
    form: {idempotency_key: "empty-{{nonce}}", file: {name: empty.txt, text: ""}}
    status: 4xx
  - request: DELETE /api/sessions/?session_id=gate-{{nonce}}
  - request: GET /api/sessions/attachments/{{file}}/content?session_id=gate-{{nonce}}
    status: 404
