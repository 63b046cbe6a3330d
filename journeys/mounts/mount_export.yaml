about: Two mounts export as one archive that holds every file, and no entry that would hide a folder.
claims: [mounts.export]
tags: [mounts, smoke]
needs: [real_api, store]
since: v0.105.7
steps:
  - request: POST /api/mounts/
    body: {mount: {slug: "gate-{{nonce}}-work", session_id: "gate-{{nonce}}"}}
    keep: {work: /mount/id}
    undo: DELETE /api/sessions/?session_id=gate-{{nonce}}
  - request: POST /api/mounts/
    body: {mount: {slug: "gate-{{nonce}}-own", session_id: "gate-{{nonce}}"}}
    keep: {own: /mount/id}
  - request: PUT /api/mounts/{{work}}/files?path=docs/report.txt
    content: "report-{{nonce}}"
  - request: PUT /api/mounts/{{work}}/files?path=agent-files    # what the store keeps of the runner's link
    content: ""
  - request: PUT /api/mounts/{{own}}/files?path=memory.txt
    content: "memory-{{nonce}}"
  - request: POST /api/mounts/files/export
    body: {filename: 資料.zip, mounts: [{mount_id: "{{work}}"}, {mount_id: "{{own}}", prefix: agent-files}]}
    read: zip
    json:
      /docs~1report.txt: {equals: "report-{{nonce}}"}
      /agent-files~1memory.txt: {equals: "memory-{{nonce}}"}
      /agent-files: {absent: true}
  - request: POST /api/mounts/files/export    # refused outright, and not with a broken archive
    body: {mounts: [{mount_id: 00000000-0000-4000-8000-000000000000}]}
    status: 404
