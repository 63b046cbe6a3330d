about: An archived agent leaves the list, and comes back with its revision as it was described.
claims: [revisions.archive]
tags: [revisions, smoke]
needs: [real_api]
since: v0.113.0
steps:
  - save: mine
    body: {uri: "agenta:custom:mock:v0", parameters: {key: pass}}
  - request: PUT /api/workflows/revisions/{{mine.id}}
    body: {workflow_revision: {id: "{{mine.id}}", description: Described.}}
  - request: POST /api/workflows/{{mine.workflow}}/archive
  - request: POST /api/workflows/query
    body: &by_id {workflow_refs: [{id: "{{mine.workflow}}"}]}
    json: {/count: {equals: 0}}
  - request: POST /api/workflows/{{mine.workflow}}/unarchive
  - request: POST /api/workflows/query
    body: *by_id
    json: {/workflows/*/id: {equals: ["{{mine.workflow}}"]}}
  - request: GET /api/workflows/revisions/{{mine.id}}
    json: {/workflow_revision/description: {equals: Described.}, /workflow_revision/data/parameters: {equals: {key: pass}}}
