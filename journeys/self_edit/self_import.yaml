about: A refused edit saves nothing, and an approved one imports the file that its card showed.
claims: [self_edit.import, self_edit.commit]
tags: [self_edit, smoke]
harnesses: [pi_core]
needs: [real_service, real_api, store]
since: v0.111.0
agent:
  instructions: {agents_md: "old-{{nonce}}"}
  harness: {permissions: {allow: [Bash]}}
  skills: [{name: kept, description: Stays., body: x}]
steps:
  - save: mine
  - say: A skill's body and the instructions come from a file.
    revision: mine
    agent: {tools: [{type: platform, op: commit_revision}]}
  - call: bash
    input: {command: "mkdir -p .agenta-imports; printf é-{{nonce}}-$((6 * 7)) | tee .agenta-imports/skill.md"}
    expect: ran
    output: {contains: "{{nonce}}-42"}
  - call: commit_revision    # had this been saved, the next edit's base would be stale
    input:
      workflow_revision:
        base_revision_id: "{{mine.id}}"
        delta: {operations: [{operation: remove_item, target: [parameters, agent, {list: skills, key: kept}]}]}
    card: refuse
    expect: denied
  - call: commit_revision
    input:
      workflow_revision:
        base_revision_id: "{{mine.id}}"
        delta:
          operations:
            - operation: add_item
              target: [parameters, agent, skills]
              value: {name: imported, description: New., body: {"@ag.file": .agenta-imports/skill.md}}
            - {operation: set, target: [parameters, agent, instructions, agents_md], value: {"@ag.file": .agenta-imports/skill.md}}
    card: approve
    expect: ran
    output: {contains: committed}
  - frames: {/data-approval-manifest/0/data: {text: {contains: [skill.md, "-old-{{nonce}}", "+é-{{nonce}}-42"]}}}
  - request: POST /api/workflows/revisions/retrieve
    body: {workflow_variant_ref: {id: "{{mine.variant}}"}}
    json:
      /workflow_revision/data/parameters/agent/skills/*/body: {equals: [x, "é-{{nonce}}-42"]}
      /workflow_revision/data/parameters/agent/instructions/agents_md: {equals: "é-{{nonce}}-42"}
