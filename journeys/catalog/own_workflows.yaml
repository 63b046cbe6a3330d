about: A tool that Agenta ships as a workflow is found by slug, version and id, and nobody can take its slug.
claims: [catalog.own_workflows]
tags: [catalog, smoke]
needs: [real_api]
since: v0.113.0
steps:
  - request: POST /api/workflows/revisions/retrieve
    body: {workflow_ref: {slug: __ag__request_input}}
    keep: {revision: /workflow_revision/id, version: /workflow_revision/version}
    json: {/workflow_revision/data/parameters: {text: {contains: request_input}}}
  - request: POST /api/workflows/revisions/retrieve
    body: {workflow_ref: {slug: __ag__request_input, version: "{{version}}"}}
    json: {/workflow_revision/id: {equals: "{{revision}}"}}
  - request: POST /api/workflows/revisions/retrieve
    body: {workflow_revision_ref: {id: "{{revision}}"}}
    json: {/workflow_revision/version: {equals: "{{version}}"}}
  - request: POST /api/workflows/
    key: second_project
    body: {workflow: {slug: __ag__request_input, name: Impostor}}
    status: 4xx
