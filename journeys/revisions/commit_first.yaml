about: A variant's first commit keeps its data.
claims: [revisions.first_commit]
tags: [revisions, smoke]
needs: [real_api]
# `save` starts with a commit of its own, so these are the plain calls.
steps:
  - request: POST /api/workflows/
    body: {workflow: {slug: "gate-{{nonce}}", name: "gate-{{nonce}}", flags: {is_custom: true}}}
    keep: {workflow: /workflow/id}
    undo: POST /api/workflows/{{workflow}}/archive
  - request: POST /api/workflows/variants/
    body: {workflow_variant: {slug: "gate-{{nonce}}-v", workflow_id: "{{workflow}}"}}
    keep: {variant: /workflow_variant/id}
  - request: POST /api/workflows/revisions/commit
    body:
      workflow_revision:
        slug: "gate-{{nonce}}-first"
        workflow_id: "{{workflow}}"
        workflow_variant_id: "{{variant}}"
        data: {uri: "agenta:builtin:agent:v0", parameters: {agent: {instructions: {agents_md: "first-{{nonce}}"}}}}
    keep: {revision: /workflow_revision/id}
  - request: GET /api/workflows/revisions/{{revision}}
    json: {/workflow_revision/data/parameters/agent/instructions/agents_md: {equals: "first-{{nonce}}"}}
