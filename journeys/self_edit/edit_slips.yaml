about: An agent's edit whose target is of the wrong shape fails with a message, and one that is only wordy is saved.
claims: [self_edit.refusals]
tags: [self_edit, smoke]
needs: [real_api]
since: v0.113.0
# The journey plays the runner's part, which posts a platform tool's call to the API.
steps:
  - save: mine
    body:
      uri: "agenta:builtin:agent:v0"
      parameters: {agent: {instructions: {agents_md: One.}, skills: [{name: notes, description: A., body: x}, {name: other, description: B., body: x}]}}
  - request: POST /api/tools/call
    body: {data: {id: call, function: {name: tools.agenta.commit_revision, arguments: {workflow_revision: {
      workflow_variant_id: "{{mine.variant}}", base_revision_id: "{{mine.id}}",
      delta: {operations: [{operation: set, target: [parameters, agent, skills, name], value: x}]}}}}}}
    json: &refused {/call/status/code: {equals: STATUS_CODE_ERROR}, /call/data/content: {contains: message}}
  - request: POST /api/tools/call
    body: {data: {id: call, function: {name: tools.agenta.commit_revision, arguments: {workflow_revision: {
      workflow_variant_id: "{{mine.variant}}", base_revision_id: "{{mine.id}}",
      delta: {operations: [{operation: remove_item, target: [parameters, agent, {list: mcps, key: a}]}]}}}}}}
    json: *refused
  - request: POST /api/tools/call
    body: {data: {id: call, function: {name: tools.agenta.commit_revision, arguments: {workflow_revision: {
      workflow_variant_id: "{{mine.variant}}", base_revision_id: "{{mine.id}}",
      delta: {operations: [{operation: remove_item, target: [parameters, agent, {list: instructions, key: a}]}]}}}}}}
    json: *refused
  - request: POST /api/tools/call
    body: {data: {id: call, function: {name: tools.agenta.commit_revision, arguments: {workflow_revision: {
      workflow_variant_id: "{{mine.variant}}", base_revision_id: "{{mine.id}}",
      delta: {operations: [{operation: edit_text, target: [parameters, agent, skills], edits: [{old_text: a, new_text: b}]}]}}}}}}
    json: *refused
  - request: POST /api/tools/call
    body: {data: {id: call, function: {name: tools.agenta.commit_revision, arguments: {workflow_revision: {
      workflow_variant_id: "{{mine.variant}}", base_revision_id: "{{mine.id}}",
      delta: {operations: [{operation: edit_text, target: &text [parameters, agent, instructions, agents_md], edits: [{old_text: One, new_text: One}]}]}}}}}}
    json: *refused
  - request: POST /api/tools/call
    body: {data: {id: call, function: {name: tools.agenta.commit_revision, arguments: {workflow_revision: {
      workflow_variant_id: "{{mine.variant}}", base_revision_id: "{{mine.id}}",
      delta: {operations: [{operation: edit_text, target: *text, edits: [{old_text: "", new_text: a}]}]}}}}}}
    json: *refused
  - request: POST /api/tools/call
    body: {data: {id: call, function: {name: tools.agenta.commit_revision, arguments: {workflow_revision: {
      workflow_variant_id: "{{mine.variant}}", base_revision_id: "{{mine.id}}",
      delta: {operations: [{operation: merge, target: [parameters, agent, absent], value: {a: b}}]}}}}}}
    json: *refused
  - request: POST /api/tools/call
    body: {data: {id: call, function: {name: tools.agenta.commit_revision, arguments: {workflow_revision: {
      workflow_variant_id: "{{mine.variant}}", base_revision_id: "{{mine.id}}",
      delta: {operations: [{operation: add_item, target: *text, value: {name: a}}]}}}}}}
    json: *refused
  - request: POST /api/tools/call
    body: {data: {id: call, function: {name: tools.agenta.commit_revision, arguments: {workflow_revision: {
      workflow_variant_id: "{{mine.variant}}", base_revision_id: "{{mine.id}}",
      delta: {operations: [{operation: remove, target: [parameters, agent, {list: skills, key: notes}]}]}}}}}}
    json: *refused
  - request: POST /api/tools/call
    body: {data: {id: call, function: {name: tools.agenta.commit_revision, arguments: {workflow_revision: {
      workflow_variant_id: "{{mine.variant}}", base_revision_id: "{{mine.id}}",
      message: No change.}}}}}
    json: *refused
  - request: POST /api/tools/call
    body: {data: {id: call, function: {name: tools.agenta.commit_revision, arguments: {workflow_revision: {
      workflow_variant_id: "{{mine.variant}}", base_revision_id: "{{mine.id}}",
      delta: {operations: [
        {operation: remove_item, target: [parameters, agent, skills, {list: skills, key: notes}]},
        {operation: set, target: [parameters, agent, skills, {list: name, key: other}, body], value: newer}]}}}}}}
    json: {/call/status/code: {equals: STATUS_CODE_OK}}
  - request: POST /api/workflows/revisions/retrieve
    body: {workflow_variant_ref: {id: "{{mine.variant}}"}}
    json: {/workflow_revision/version: {equals: "2"}, /workflow_revision/data/parameters/agent/skills/*/body: {equals: [newer]}}
