about: A mount takes the file names that real projects have, and lists and returns each as it was written.
claims: [mounts.names]
tags: [mounts, smoke]
needs: [real_api, store]
steps:
  - request: POST /api/mounts/
    body: {mount: {slug: "gate-{{nonce}}", session_id: "gate-{{nonce}}"}}
    keep: {drive: /mount/id}
    undo: DELETE /api/sessions/?session_id=gate-{{nonce}}
  - request: PUT /api/mounts/{{drive}}/files?path=plain.txt    # the control
    content: "plain-{{nonce}}"
  - request: PUT /api/mounts/{{drive}}/files?path=app/%28auth%29/%5Bid%5D/%40scope/c%2B%2B%20%231.txt
    content: "signs-{{nonce}}"
  - request: PUT /api/mounts/{{drive}}/files?path=%E6%97%A5%E6%9C%AC%E8%AA%9E.txt
    content: "日本語-{{nonce}}"
  - request: GET /api/mounts/{{drive}}/files
    json: {/files/*/path: {contains: [plain.txt, "app/(auth)/[id]/@scope/c++ #1.txt", 日本語.txt]}}
  - request: GET /api/mounts/{{drive}}/files?read=app/%28auth%29/%5Bid%5D/%40scope/c%2B%2B%20%231.txt
    json: {/content: {equals: "signs-{{nonce}}"}}
  - request: GET /api/mounts/{{drive}}/files/download?path=%E6%97%A5%E6%9C%AC%E8%AA%9E.txt
    read: text
    output: {equals: "日本語-{{nonce}}"}
  - request: PUT /api/mounts/{{drive}}/files?path=app/../plain.txt    # a path has no dotted parts
    content: overwritten
    status: 4xx
  - request: GET /api/mounts/{{drive}}/files?read=plain.txt
    json: {/content: {equals: "plain-{{nonce}}"}}
