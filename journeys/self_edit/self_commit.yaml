about: An agent reads and edits its own instructions, once approved, and its next turn runs under them.
claims: [self_edit.read, self_edit.commit]
tags: [self_edit, smoke]
harnesses: [pi_core]
needs: [real_service, real_api]
since: v0.111.0
agent:
  instructions: {agents_md: "old-{{nonce}}"}
steps:
  - save: mine
  - say: The editor adds these tools to a run, and never saves them.
    revision: mine
    agent: {tools: [{type: platform, op: read_config}, {type: platform, op: commit_revision}]}
  - call: read_config
    input: {target: {path: [parameters, agent, instructions]}}
    expect: ran
    output: {contains: ["old-{{nonce}}", "{{mine.id}}"]}
  - call: commit_revision
    input:
      workflow_revision:
        base_revision_id: "{{mine.id}}"
        delta: {operations: [{operation: set, target: [parameters, agent, instructions, agents_md], value: "new-{{nonce}}"}]}
    card: approve
    expect: ran
    output: {contains: committed}
  - frames: {/data-committed-revision/*/data/version: {equals: ["2"]}}    # the editor reloads on this
  - request: POST /api/workflows/revisions/retrieve
    body: {workflow_variant_ref: {id: "{{mine.variant}}"}}
    json:
      /workflow_revision/version: {equals: "2"}
      /workflow_revision/data/parameters/agent: {text: {contains: "new-{{nonce}}", lacks: commit_revision}}
  - load: "{{mine.slug}}"
  - say: This turn runs what was saved.
  - sent: {/system: {contains: "new-{{nonce}}", lacks: "old-{{nonce}}"}}
