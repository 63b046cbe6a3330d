about: A mount's files are uploaded byte for byte, listed by folder, and deleted without their neighbours.
claims: [mounts.files]
tags: [mounts, smoke]
needs: [real_api, store]
since: v0.105.7
steps:
  - request: POST /api/mounts/
    body: {mount: {slug: "gate-{{nonce}}", session_id: "gate-{{nonce}}"}}
    keep: {drive: /mount/id}
    undo: DELETE /api/sessions/?session_id=gate-{{nonce}}
  - request: POST /api/mounts/{{drive}}/files/upload?path=src/deep/bytes.bin
    form: {file: {name: bytes.bin, base64: AP/+DQoAgIE=}}
    json: {/size: {equals: 8}}
  - request: GET /api/mounts/{{drive}}/files/download?path=src/deep/bytes.bin
    read: base64
    output: {equals: AP/+DQoAgIE=}
  - request: PUT /api/mounts/{{drive}}/files?path=src2/kept.txt    # its folder's name starts like the other's
    content: "kept-{{nonce}}"
  - request: GET /api/mounts/{{drive}}/files?depth=1
    json: {/files/is_folder=true/*/path: {equals: [src, src2]}, /files: {count: 2}}
  - request: GET /api/mounts/{{drive}}/files?order=path&limit=1
    json: {/files/*/path: {equals: [src/deep/bytes.bin]}, /total: {equals: 2}}
  - request: GET /api/mounts/{{drive}}/files?order=newest
    status: 4xx
  - request: DELETE /api/mounts/{{drive}}/files?path=src
  - request: GET /api/mounts/{{drive}}/files/download?path=src/deep/bytes.bin
    status: 404
  - request: GET /api/mounts/{{drive}}/files?read=src2/kept.txt
    json: {/content: {equals: "kept-{{nonce}}"}}
