about: A change by operations applies whole or not at all, and never on top of a revision that it has not seen.
claims: [revisions.delta, revisions.stale_base]
tags: [revisions, self_edit, smoke]
harnesses: [pi_core]
needs: [real_api]
since: v0.111.0
agent:
  instructions: {agents_md: "Keep this. old-{{nonce}}"}
  skills: [{name: kept, description: Stays., body: x}, {name: dropped, description: Goes., body: x}]
steps:
  - save: mine
  - request: POST /api/workflows/revisions/commit    # its second operation fits nothing
    body:
      workflow_revision:
        workflow_variant_id: "{{mine.variant}}"
        base_revision_id: "{{mine.id}}"
        delta:
          operations:
            - {operation: remove_item, target: [parameters, agent, {list: skills, key: kept}]}
            - {operation: remove_item, target: [parameters, agent, {list: skills, key: absent}]}
    status: 4xx
  - request: POST /api/workflows/revisions/commit
    body:
      workflow_revision:
        workflow_variant_id: "{{mine.variant}}"
        base_revision_id: "{{mine.id}}"
        delta:
          operations:
            - operation: edit_text
              target: [parameters, agent, instructions, agents_md]
              edits: [{old_text: old-, new_text: new-}]
            - {operation: remove_item, target: [parameters, agent, {list: skills, key: dropped}]}
            - {operation: add_item, target: [parameters, agent, skills], value: {name: added, description: New., body: x}}
  - request: POST /api/workflows/revisions/commit    # the base is no longer the latest
    body:
      workflow_revision:
        workflow_variant_id: "{{mine.variant}}"
        base_revision_id: "{{mine.id}}"
        delta: {operations: [{operation: set, target: [parameters, agent, instructions, agents_md], value: Stale.}]}
    status: 409
  - request: POST /api/workflows/revisions/retrieve
    body: {workflow_variant_ref: {id: "{{mine.variant}}"}}
    json:
      /workflow_revision/version: {equals: "2"}
      /workflow_revision/data/parameters/agent/instructions/agents_md: {equals: "Keep this. new-{{nonce}}"}
      /workflow_revision/data/parameters/agent/skills/*/name: {equals: [kept, added]}
