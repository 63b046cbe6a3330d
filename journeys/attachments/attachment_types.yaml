about: An attachment gets the type that its content has, and a name that is safe in a folder.
claims: [attachments.upload]
tags: [attachments, smoke]
needs: [real_api, store]
since: v0.113.0
steps:
  - request: POST /api/sessions/attachments?session_id=gate-{{nonce}}
    form: {idempotency_key: m4a, file: {name: ../../voice.bin, base64: AAAAGGZ0eXBNNEEgAAAAAE00QSBpc29t}}
    json: {/attachment: {contains: {filename: voice.bin, media_type: audio/mp4}}}
    undo: DELETE /api/sessions/?session_id=gate-{{nonce}}
  - request: POST /api/sessions/attachments?session_id=gate-{{nonce}}
    form: {idempotency_key: ogg, file: {name: voice.bin, base64: T2dnUwACAAAAAAAAAAAAAAAAAAAAAAAAAAAAAE9wdXNIZWFk}}
    json: {/attachment/media_type: {equals: audio/ogg}}
  - request: POST /api/sessions/attachments?session_id=gate-{{nonce}}
    form: {idempotency_key: webm, file: {name: voice.bin, base64: GkXfo0KChHdlYm2GhkFfT1BVUw==}}
    json: {/attachment/media_type: {equals: audio/webm}}
  - request: POST /api/sessions/attachments?session_id=gate-{{nonce}}
    form: {idempotency_key: long, file: {name: "{{n*300}}.txt", text: x}}
    json: {/attachment/filename: {matches: '^n+\.txt$', count: {at_most: 255}}}
  - {request: "POST /api/sessions/attachments?session_id=gate-{{nonce}}", form: {idempotency_key: none}, status: 4xx}
  - {request: "POST /api/sessions/attachments?session_id=gate-{{nonce}}", form: {file: {name: a.txt, text: x}}, status: 4xx}
