about: An agent's edit that cannot apply is refused with a code that says why, and saves nothing.
claims: [self_edit.refusals]
tags: [self_edit, smoke]
needs: [real_api]
since: v0.113.0
# The journey plays the runner's part, which posts a platform tool's call to the API.
steps:
  - save: mine
    body:
      uri: "agenta:builtin:agent:v0"
      parameters:
        agent:
          instructions: {agents_md: one two two}
          skills: [&notes {name: notes, description: Notes., body: x}]
          tools: [{type: client, name: pick}]
          llm: {model: old, extras: {temperature: 1}}
  - request: POST /api/tools/call
    body: {data: {id: call, function: {name: tools.agenta.commit_revision, arguments: {workflow_revision: {
      workflow_variant_id: "{{mine.variant}}", base_revision_id: "{{mine.id}}",
      delta: {operations: [{operation: remove, target: [parameters, agent, absent]}]}}}}}}
    json: {/call/status/code: {equals: STATUS_CODE_ERROR}, /call/data/content: {contains: target_not_found}}
  - request: POST /api/tools/call
    body: {data: {id: call, function: {name: tools.agenta.commit_revision, arguments: {workflow_revision: {
      workflow_variant_id: "{{mine.variant}}", base_revision_id: "{{mine.id}}",
      delta: {operations: [{operation: merge, target: &text [parameters, agent, instructions, agents_md], value: {a: b}}]}}}}}}
    json: {/call/status/code: {equals: STATUS_CODE_ERROR}, /call/data/content: {contains: target_type_mismatch}}
  - request: POST /api/tools/call
    body: {data: {id: call, function: {name: tools.agenta.commit_revision, arguments: {workflow_revision: {
      workflow_variant_id: "{{mine.variant}}", base_revision_id: "{{mine.id}}",
      delta: {operations: [{operation: edit_text, target: *text, edits: [{old_text: three, new_text: x}]}]}}}}}}
    json: {/call/status/code: {equals: STATUS_CODE_ERROR}, /call/data/content: {contains: text_not_found}}
  - request: POST /api/tools/call
    body: {data: {id: call, function: {name: tools.agenta.commit_revision, arguments: {workflow_revision: {
      workflow_variant_id: "{{mine.variant}}", base_revision_id: "{{mine.id}}",
      delta: {operations: [{operation: edit_text, target: *text, edits: [{old_text: two, new_text: x}]}]}}}}}}
    json: {/call/status/code: {equals: STATUS_CODE_ERROR}, /call/data/content: {contains: text_not_unique}}
  - request: POST /api/tools/call
    body: {data: {id: call, function: {name: tools.agenta.commit_revision, arguments: {workflow_revision: {
      workflow_variant_id: "{{mine.variant}}", base_revision_id: "{{mine.id}}",
      delta: {operations: [{operation: edit_text, target: *text, edits: [{old_text: one two, new_text: x}, {old_text: two two, new_text: x}]}]}}}}}}
    json: {/call/status/code: {equals: STATUS_CODE_ERROR}, /call/data/content: {contains: text_edits_overlap}}
  - request: POST /api/tools/call
    body: {data: {id: call, function: {name: tools.agenta.commit_revision, arguments: {workflow_revision: {
      workflow_variant_id: "{{mine.variant}}", base_revision_id: "{{mine.id}}",
      delta: {operations: [{operation: add_item, target: [parameters, agent, skills], value: *notes}]}}}}}}
    json: {/call/status/code: {equals: STATUS_CODE_ERROR}, /call/data/content: {contains: item_already_exists}}
  - request: POST /api/tools/call
    body: {data: {id: call, function: {name: tools.agenta.commit_revision, arguments: {workflow_revision: {
      workflow_variant_id: "{{mine.variant}}", base_revision_id: "{{mine.id}}",
      delta: {operations: [{operation: replace_item, target: &skill [parameters, agent, {list: skills, key: notes}], value: {name: other, description: Other., body: x}}]}}}}}}
    json: {/call/status/code: {equals: STATUS_CODE_ERROR}, /call/data/content: {contains: item_rename_not_allowed}}
  - request: POST /api/tools/call
    body: {data: {id: call, function: {name: tools.agenta.commit_revision, arguments: {workflow_revision: {
      workflow_variant_id: "{{mine.variant}}", base_revision_id: "{{mine.id}}",
      delta: {operations: [{operation: add_item, target: [parameters, agent, tools], value: {type: platform, op: commit_revision}}]}}}}}}
    json: {/call/status/code: {equals: STATUS_CODE_ERROR}, /call/data/content: {contains: platform_tool_not_committable}}
  - request: POST /api/tools/call
    body: {data: {id: call, function: {name: tools.agenta.commit_revision, arguments: {workflow_revision: {
      workflow_variant_id: "{{mine.variant}}", base_revision_id: "{{mine.id}}",
      delta: {operations: [{operation: set, target: *text, value: {"@ag.file": a.md}}]}}}}}}
    json: {/call/status/code: {equals: STATUS_CODE_ERROR}, /call/data/content: {contains: unresolved_file_marker}}
  - request: POST /api/tools/call
    body: {data: {id: call, function: {name: tools.agenta.commit_revision, arguments: {workflow_revision: {
      workflow_variant_id: "{{mine.variant}}", base_revision_id: "{{mine.id}}",
      delta: {operations: [{operation: set, target: [uri], value: "agenta:custom:mock:v0"}]}}}}}}
    json: {/call/status/code: {equals: STATUS_CODE_ERROR}, /call/data/content: {contains: out_of_scope}}
  # The control, which holds only while the base is still the latest.
  - request: POST /api/tools/call
    body: {data: {id: call, function: {name: tools.agenta.commit_revision, arguments: {workflow_revision: {
      workflow_variant_id: "{{mine.variant}}", base_revision_id: "{{mine.id}}",
      delta: {operations: [
        {operation: replace_item, target: *skill, value: {name: notes, description: Newer., body: x}},
        {operation: merge, target: [parameters, agent, llm], value: {model: new}},
        {operation: remove, target: [parameters, agent, llm, extras]},
        {operation: remove_item, target: [parameters, agent, {list: tools, key: pick}]}]}}}}}}
    json: {/call/status/code: {equals: STATUS_CODE_OK}, /call/data/content: {contains: committed}}
  - request: POST /api/workflows/revisions/retrieve
    body: {workflow_variant_ref: {id: "{{mine.variant}}"}}
    json:
      /workflow_revision/version: {equals: "2"}
      /workflow_revision/data/parameters/agent:
        equals:
          instructions: {agents_md: one two two}
          skills: [{name: notes, description: Newer., body: x}]
          tools: []
          llm: {model: new}
