about: Revisions are logged newest first, found by version, forked, and passed over once archived.
claims: [revisions.history]
tags: [revisions, smoke]
needs: [real_api]
since: v0.113.0
steps:
  - save: mine
    body: {uri: "agenta:custom:mock:v0", parameters: {key: pass}}
  - save: mine
    body: {uri: "agenta:custom:mock:v0", parameters: {key: fail}}
  - request: POST /api/workflows/revisions/log
    body: {workflow_revisions: {workflow_variant_id: "{{mine.variant}}", depth: 2}}
    json: {/workflow_revisions/*/version: {equals: ["2", "1"]}}
  - request: POST /api/workflows/revisions/query
    body: {workflow_refs: [{slug: "{{mine.slug}}"}], windowing: {limit: 1, order: descending}}
    json: {/workflow_revisions/*/id: {equals: ["{{mine.id}}"]}}
  - request: POST /api/workflows/revisions/retrieve
    body: {workflow_variant_ref: {id: "{{mine.variant}}"}, workflow_revision_ref: {version: "1"}}
    json: {/workflow_revision/data/parameters/key: {equals: pass}}
  - request: POST /api/workflows/variants/fork
    body: {workflow_variant: {slug: "{{mine.slug}}-fork"}, workflow_variant_ref: {id: "{{mine.variant}}"}}
    keep: {fork: /workflow_variant/id}
  - request: POST /api/workflows/revisions/{{mine.id}}/archive
  - request: POST /api/workflows/revisions/query
    body: {workflow_variant_refs: [{id: "{{mine.variant}}"}], windowing: {limit: 1, order: descending}}
    json: {/workflow_revisions/*/version: {equals: ["1"]}}
  - request: POST /api/workflows/revisions/retrieve
    body: {workflow_variant_ref: {id: "{{fork}}"}}
    json: {/workflow_revision/data/parameters/key: {equals: fail}}
  - request: POST /api/workflows/revisions/{{mine.id}}/unarchive
    json: {/workflow_revision/deleted_at: {absent: true}}
  - request: POST /api/workflows/variants/{{fork}}/archive
  - request: POST /api/workflows/variants/query
    body: {workflow_refs: [{id: "{{mine.workflow}}"}]}
    json: {/workflow_variants/*/id: {equals: ["{{mine.variant}}"]}}
  - request: POST /api/workflows/variants/{{fork}}/unarchive
  - request: PUT /api/workflows/variants/{{fork}}
    body: {workflow_variant: {id: "{{fork}}", name: Renamed}}
    json: {/workflow_variant/name: {equals: Renamed}, /workflow_variant/deleted_at: {absent: true}}
