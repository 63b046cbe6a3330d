about: Renaming an agent changes only its name, and a rename that cannot be made is refused.
claims: [revisions.rename]
tags: [revisions, smoke]
needs: [real_api]
steps:
  - request: POST /api/workflows/
    body: {workflow: {slug: "gate-{{nonce}}", name: Old, flags: {is_application: true}}}
    json: {/workflow/flags/is_application: {equals: true}}
    keep: {id: /workflow/id}
    undo: POST /api/workflows/{{id}}/archive
  - request: PUT /api/workflows/{{id}}
    body: {workflow: {id: "{{id}}", name: "new-{{nonce}}"}}
  - request: GET /api/workflows/{{id}}    # without this flag it is in no list of agents
    json: {/workflow/name: {equals: "new-{{nonce}}"}, /workflow/flags/is_application: {equals: true}}
  - request: PUT /api/workflows/00000000-0000-4000-8000-000000000000
    body: {workflow: {id: 00000000-0000-4000-8000-000000000000, name: Nobody}}
    status: 404
  - request: PUT /api/workflows/{{id}}
    body: {workflow: {id: "{{id}}", name: "  "}}
    status: 4xx
