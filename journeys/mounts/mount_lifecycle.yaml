about: A session's mount is made once, keeps paths inside, and can be described, archived and restored.
claims: [mounts.lifecycle]
tags: [mounts, smoke]
needs: [real_api, store]
since: v0.113.0
steps:
  - request: POST /api/sessions/mounts/sign?session_id=gate-{{nonce}}
    keep: {drive: /mount/id}
    undo: DELETE /api/sessions/?session_id=gate-{{nonce}}
  - request: POST /api/sessions/mounts/sign?session_id=gate-{{nonce}}
    json: {/mount/id: {equals: "{{drive}}"}}
  - request: POST /api/sessions/mounts/{{drive}}/files/upload?path=sub/given.txt
    form: {file: {name: given.txt, text: "given-{{nonce}}"}}
  - request: PUT /api/mounts/{{drive}}/files?path=.gitignore
    content: "*.log\n"
  - request: PUT /api/mounts/{{drive}}/files?path=sub/ignored.log
    content: x
  - request: GET /api/mounts/{{drive}}/files?git_aware=true&order=path
    json: {/files/*/path: {contains: sub/given.txt, lacks: sub/ignored.log}}
  - request: GET /api/mounts/{{drive}}/files?depth=1&with_counts=true
    json: {/files/is_folder=true/*/path: {equals: [sub]}}
  - request: GET /api/sessions/mounts/{{drive}}/files/download?path=sub/given.txt
    read: text
    output: {equals: "given-{{nonce}}"}
  - {request: "PUT /api/mounts/{{drive}}/files?path=../outside.txt", content: x, status: 4xx}
  - {request: "GET /api/mounts/{{drive}}/files?read=absent.txt", status: 404}
  - request: PUT /api/mounts/{{drive}}
    body: {mount: {id: "{{drive}}", name: cwd, description: Described.}}
    json: {/mount: {contains: {name: cwd, description: Described.}}}
  - request: POST /api/mounts/{{drive}}/archive
  - request: GET /api/sessions/mounts/?session_id=gate-{{nonce}}
    json: {/count: {equals: 0}}
  - request: POST /api/mounts/{{drive}}/unarchive
  - request: POST /api/mounts/query?session_id=gate-{{nonce}}
    body: {}
    json: {/mounts/*/id: {equals: ["{{drive}}"]}}
  - {request: "POST /api/mounts/agents/sign?artifact_id=not-an-id", status: 4xx}
  - {request: "POST /api/mounts/agents/sign?artifact_id=00000000-0000-4000-8000-000000000000", status: 404}
  - {request: "PUT /api/mounts/{{drive}}/files?path=/absolute.txt", content: x, status: 4xx}
  - {request: "PUT /api/sessions/streams/header?session_id=gate-{{nonce}}", body: {name: Archived}}
  - request: POST /api/sessions/archive?session_id=gate-{{nonce}}
  - request: GET /api/sessions/mounts/?session_id=gate-{{nonce}}
    json: {/count: {equals: 0}}
  - request: POST /api/sessions/unarchive?session_id=gate-{{nonce}}
  - request: GET /api/sessions/mounts/?session_id=gate-{{nonce}}
    json: {/mounts/*/id: {equals: ["{{drive}}"]}}
