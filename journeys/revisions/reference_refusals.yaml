about: A commit, a look-up, a fork or a deployment that names too little, or nothing that exists, gets a 4xx.
claims: [revisions.history]
tags: [revisions, smoke]
needs: [real_api, second_project]    # a deployment stays in its environment's history, so no other journey uses this one
since: v0.113.0
steps:
  - save: mine
    body: &data {uri: "agenta:custom:mock:v0", parameters: {key: pass}}
  - {request: POST /api/workflows/revisions/commit, body: {workflow_revision: {data: *data}}, status: 4xx}
  - {request: POST /api/workflows/revisions/commit, body: {workflow_revision: {workflow_variant_id: "{{mine.variant}}"}}, status: 4xx}
  - request: POST /api/workflows/revisions/commit
    body: {workflow_revision: {workflow_variant_id: "{{mine.variant}}", data: *data, delta: {remove: [parameters.key]}}}
    status: 4xx
  - {request: POST /api/workflows/revisions/retrieve, body: {}, status: 4xx}
  - {request: POST /api/workflows/revisions/retrieve, body: {environment_ref: &own {slug: development}}, status: 4xx}
  - {request: POST /api/workflows/revisions/retrieve, body: &deployed {environment_ref: *own, workflow_ref: {id: "{{mine.workflow}}"}}, status: 4xx}
  - {request: POST /api/workflows/revisions/deploy, body: {environment_ref: *own}, status: 4xx}
  - {request: POST /api/workflows/revisions/deploy, body: {workflow_revision_ref: &mine {id: "{{mine.id}}"}}, status: 4xx}
  - {request: POST /api/workflows/revisions/deploy, body: {workflow_revision_ref: *mine, environment_ref: {slug: absent}}, status: 4xx}
  - request: POST /api/workflows/variants/fork
    body: {workflow_variant: {slug: "{{mine.slug}}-fork"}, workflow_variant_ref: {slug: "absent-{{nonce}}"}}
    status: 4xx
  # The controls.
  - request: POST /api/workflows/variants/fork
    body: {workflow_variant: {slug: "{{mine.slug}}-fork"}, workflow_variant_ref: {id: "{{mine.variant}}"}, workflow_revision_ref: *mine}
  - {request: POST /api/workflows/revisions/deploy, body: {workflow_revision_ref: *mine, environment_ref: *own}}
  - {request: POST /api/workflows/revisions/retrieve, body: *deployed, json: {/workflow_revision/id: {equals: "{{mine.id}}"}}}
