about: An agent's edit that another commit overtakes while its card waits fails, and overwrites nothing.
claims: [revisions.stale_base, approvals.outside]
tags: [self_edit, approvals]
harnesses: [pi_core]
needs: [real_service, real_api]
since: v0.111.0
steps:
  - save: mine
  - say: The base is the latest when the card is raised.
    revision: mine
    agent: {tools: [{type: platform, op: commit_revision}]}
  - call: commit_revision
    input:
      workflow_revision:
        base_revision_id: "{{mine.id}}"
        delta: {operations: [{operation: set, target: &text [parameters, agent, instructions, agents_md], value: Late.}]}
    expect: asks
  - request: POST /api/workflows/revisions/commit
    body:
      workflow_revision:
        workflow_variant_id: "{{mine.variant}}"
        base_revision_id: "{{mine.id}}"
        delta: {operations: [{operation: set, target: *text, value: "other-{{nonce}}"}]}
  - respond: approve
  - stored: records
    within: 90
    json:
      /records/record_type=tool_result:
        some: {/attributes/isError: {equals: true}, /attributes/output: {contains: revision_conflict}}
      /records/record_type=done: {count: 2}
  - request: POST /api/workflows/revisions/retrieve
    body: {workflow_variant_ref: {id: "{{mine.variant}}"}}
    json: {/workflow_revision/data/parameters/agent/instructions/agents_md: {equals: "other-{{nonce}}"}}
