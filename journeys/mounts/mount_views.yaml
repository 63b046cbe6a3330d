about: Each view of a mount's files gives the same ones, and hides what Git ignores only when it is asked to.
claims: [mounts.views]
tags: [mounts, smoke]
needs: [real_api, store]
since: v0.113.0
steps:
  - request: POST /api/mounts/
    body: {mount: {slug: "gate-{{nonce}}", session_id: "gate-{{nonce}}"}}
    keep: {drive: /mount/id}
    undo: DELETE /api/sessions/?session_id=gate-{{nonce}}
  - {request: "PUT /api/mounts/{{drive}}/files?path=repo/.gitignore", content: "built/\n*.log\n"}
  - {request: "PUT /api/mounts/{{drive}}/files?path=repo/.git/HEAD", content: x}
  - {request: "PUT /api/mounts/{{drive}}/files?path=repo/built/out.js", content: x}
  - {request: "PUT /api/mounts/{{drive}}/files?path=repo/src/Zebra.txt", content: x}
  - {request: "PUT /api/mounts/{{drive}}/files?path=repo/src/apple.log", content: x}
  - {request: "PUT /api/mounts/{{drive}}/files?path=repo/src/mango.txt", content: x}
  - request: GET /api/mounts/{{drive}}/files?limit=0
    json: {/total: {equals: 6}, /files: {count: 0}}
  - request: GET /api/mounts/{{drive}}/files?path=repo/src&order=name
    json: {/files/*/path: {equals: [repo/src/apple.log, repo/src/mango.txt, repo/src/Zebra.txt]}}
  - request: GET /api/mounts/{{drive}}/files?git_aware=true
    json: {/files/*/path: {contains: repo/src/mango.txt, lacks: [repo/.git/HEAD, repo/built/out.js, repo/src/apple.log]}}
  - request: GET /api/mounts/{{drive}}/files?git_aware=true&include_gitignored=true
    json: {/files/*/path: {contains: [repo/built/out.js, repo/src/apple.log], lacks: repo/.git/HEAD}}
  - request: GET /api/mounts/{{drive}}/files?path=repo&depth=1&git_aware=true&with_counts=true
    json: {/files/is_folder=true/*/path: {equals: [repo/src]}, /files/path=repo~1src/0/item_count: {equals: 2}}
  - wait: 2    # the store keeps times to the second
  - {request: "PUT /api/mounts/{{drive}}/files?path=newest.txt", content: x}
  - request: GET /api/mounts/{{drive}}/files?order=recent&limit=1
    json: {/files/*/path: {equals: [newest.txt]}, /total: {equals: 7}}
  - request: GET /api/mounts/{{drive}}/files?order=recent&git_aware=true&limit=1
    json: {/files/*/path: {equals: [newest.txt]}, /total: {equals: 4}}
