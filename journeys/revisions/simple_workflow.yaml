about: An agent that is made in one call is edited, archived and restored, and its embeds are resolved on request.
claims: [revisions.simple, embeds.inlined]
tags: [revisions, smoke]
needs: [real_api]
since: v0.113.0
steps:
  - save: parts
    body: {parameters: {text: "part-{{nonce}}"}}
  - request: POST /api/simple/workflows/
    body:
      workflow:
        slug: "gate-{{nonce}}"
        name: Before
        flags: {is_application: true}
        data: {uri: "agenta:builtin:agent:v0", parameters: {agent: {instructions: {agents_md: Before.}}}}
    keep: {made: /workflow/id}
    undo: POST /api/workflows/{{made}}/archive
  - request: PUT /api/simple/workflows/{{made}}
    body:
      workflow:
        id: "{{made}}"
        name: After
        flags: {is_application: true}
        data:
          uri: "agenta:builtin:agent:v0"
          parameters:
            agent:
              instructions:
                agents_md:
                  "@ag.embed": {"@ag.references": {workflow: {slug: "{{parts.slug}}"}}, "@ag.selector": {path: parameters.text}}
    json: {/workflow/name: {equals: After}}
  - request: POST /api/workflows/revisions/resolve
    body: {workflow_ref: {id: "{{made}}"}}
    json: {/workflow_revision/data/parameters/agent/instructions/agents_md: {equals: "part-{{nonce}}"}}
  - request: POST /api/simple/workflows/{{made}}/archive
  - request: POST /api/workflows/query
    body: &made {workflow_refs: [{id: "{{made}}"}], include_archived: false}
    json: {/count: {equals: 0}}
  - request: POST /api/simple/workflows/{{made}}/unarchive
  - request: POST /api/workflows/query
    body: *made
    json: {/workflows/*/name: {equals: [After]}}
