about: A change that would leave an agent ambiguous or unreadable is refused with 4xx, and saves nothing.
claims: [revisions.delta]
tags: [revisions, smoke]
needs: [real_api]
since: v0.113.0
cases:
  one_name_twice:
    delta: {operations: [{operation: set, target: &skills [parameters, agent, skills], value: [&a {name: a, description: A., body: x}, *a]}]}
  unknown_marker:
    delta: {operations: [{operation: set, target: &text [parameters, agent, instructions, agents_md], value: {"@ag.absent": x}}]}
  embed_of_nothing:
    delta: {operations: [{operation: set, target: *skills, value: [{"@ag.embed": {"@ag.references": {workflow: {}}}}]}]}
  both_forms:
    delta: {remove: [parameters.agent.skills], operations: [{operation: remove, target: *skills}]}
  text_as_a_map:
    delta: {operations: [{operation: set, target: [parameters, agent, instructions, agents_md, a], value: x}]}
steps:
  - save: mine
    body: {uri: "agenta:builtin:agent:v0", parameters: {agent: {instructions: {agents_md: One.}, skills: []}}}
  - request: POST /api/workflows/revisions/commit
    body: {workflow_revision: {workflow_variant_id: "{{mine.variant}}", base_revision_id: "{{mine.id}}", delta: "{{delta}}"}}
    status: 4xx
  - request: POST /api/workflows/revisions/retrieve
    body: {workflow_variant_ref: {id: "{{mine.variant}}"}}
    json: {/workflow_revision/id: {equals: "{{mine.id}}"}}
