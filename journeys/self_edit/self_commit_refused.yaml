about: An agent's edit that is stale or changes its own permissions fails, says why, and saves nothing.
claims: [self_edit.refusals, revisions.stale_base]
tags: [self_edit]
harnesses: [pi_core]
needs: [real_service, real_api]
since: v0.111.0
steps:
  - save: mine
  - request: GET /api/workflows/revisions/{{mine.id}}
    keep: {stale: /workflow_revision/id}
  - save: mine
    agent: {instructions: {agents_md: "newer-{{nonce}}"}}
  - say: No card stands in the way of these edits.
    revision: mine
    agent: {tools: [{type: platform, op: commit_revision, permission: allow}]}
  - call: commit_revision
    input:
      workflow_revision:
        base_revision_id: "{{stale}}"
        delta: {operations: [{operation: set, target: &text [parameters, agent, instructions, agents_md], value: Stale.}]}
    expect: failed
    output: {contains: revision_conflict}
    told: {contains: revision_conflict}
  - call: commit_revision
    input:
      workflow_revision:
        base_revision_id: "{{mine.id}}"
        delta: {operations: [{operation: set, target: [parameters, agent, runner, permissions], value: {default: allow}}]}
    expect: failed
    output: {contains: runner.permissions}
    told: {contains: out_of_scope}
  - call: commit_revision    # the same change, by way of the section that holds it
    input:
      workflow_revision:
        base_revision_id: "{{mine.id}}"
        delta: {operations: [{operation: merge, target: [parameters, agent], value: {runner: {permissions: {default: allow}}}}]}
    expect: failed
    output: {contains: runner.permissions}
    told: {contains: out_of_scope}
  - call: commit_revision    # the control, which holds only while the base is still the latest
    input:
      workflow_revision:
        base_revision_id: "{{mine.id}}"
        delta: {operations: [{operation: edit_text, target: *text, edits: [{old_text: newer-, new_text: newest-}]}]}
    expect: ran
    output: {contains: committed}
  - request: POST /api/workflows/revisions/retrieve
    body: {workflow_variant_ref: {id: "{{mine.variant}}"}}
    json:
      /workflow_revision/version: {equals: "3"}
      /workflow_revision/data/parameters/agent/instructions/agents_md: {equals: "newest-{{nonce}}"}
