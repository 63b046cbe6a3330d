about: An agent's edit imports only text files from its own folder for imports, and a refused one saves nothing.
claims: [self_edit.import]
tags: [self_edit, smoke]
harnesses: [pi_core]
needs: [real_service, real_api, store]
since: v0.113.0
agent:
  harness: {permissions: {allow: [Bash]}}
steps:
  - save: mine
  - say: No card stands in the way of these edits.
    revision: mine
    agent: {tools: [{type: platform, op: commit_revision, permission: allow}]}
  - call: bash    # these words make the runner mount the directory again, which must lose nothing
    input:
      command: >-
        mkdir .agenta-imports; cd .agenta-imports; printf 'ok-{{nonce}}' > good.md; printf '\377\376' > bytes.md;
        echo outside > ../outside.md; echo Transport endpoint is not connected
    expect: ran
    output: {contains: connected}
  - call: commit_revision
    input: {workflow_revision: {base_revision_id: "{{mine.id}}", delta: {operations: [{operation: set, target: &text [parameters, agent, instructions, agents_md], value: {"@ag.file": .agenta-imports/absent.md}}]}}}
    expect: failed
    output: {contains: absent.md}
  - call: commit_revision
    input: {workflow_revision: {base_revision_id: "{{mine.id}}", delta: {operations: [{operation: set, target: *text, value: {"@ag.file": .agenta-imports/bytes.md}}]}}}
    expect: failed
    output: {contains: bytes.md}
  - call: commit_revision
    input: {workflow_revision: {base_revision_id: "{{mine.id}}", delta: {operations: [{operation: set, target: *text, value: {"@ag.file": .agenta-imports/../outside.md}}]}}}
    expect: failed
    output: {contains: ".."}
  - call: commit_revision    # the control, with the note for the user where models often put it
    input:
      workflow_revision:
        description: A note.
        base_revision_id: "{{mine.id}}"
        delta: {operations: [{operation: set, target: *text, value: {"@ag.file": .agenta-imports/good.md}}]}
    expect: ran
    output: {contains: committed}
  - request: POST /api/workflows/revisions/retrieve
    body: {workflow_variant_ref: {id: "{{mine.variant}}"}}
    json:
      /workflow_revision/version: {equals: "2"}
      /workflow_revision/data/parameters/agent/instructions/agents_md: {equals: "ok-{{nonce}}"}
