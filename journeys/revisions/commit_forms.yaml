about: Each form of change to an agent saves what it means, and nothing else.
claims: [revisions.delta]
tags: [revisions, smoke]
needs: [real_api]
since: v0.113.0
cases:
  new_section:
    delta: {operations: [{operation: set, target: [parameters, agent, llm, model], value: new}]}
    at: llm
    then: {equals: {model: new}}
  inside_an_item:
    delta: {operations: [{operation: set, target: [parameters, agent, {list: skills, key: notes}, body], value: newer}]}
    at: skills/0/body
    then: {equals: newer}
  reference_by_slug:
    delta: {operations: [{operation: remove_item, target: [parameters, agent, {list: tools, key: flow}]}]}
    at: tools/*/type
    then: {equals: [gateway]}
  plain_quotes:
    delta: {operations: [{operation: edit_text, target: &text [parameters, agent, instructions, agents_md], edits: [{old_text: "'hi'", new_text: hello}]}]}
    at: instructions/agents_md
    then: {equals: Say hello.}
  guidance_copied_back:    # the runner adds this block to what the agent reads
    delta: {operations: [{operation: set, target: *text, value: "One.\n<!-- agenta:platform-guidance:start -->\nx\n<!-- agenta:platform-guidance:end -->\nTwo."}]}
    at: instructions/agents_md
    then: {contains: [One., Two.], lacks: guidance}
  set_and_remove:
    delta: {set: {parameters: {agent: {skills: []}}}, remove: [parameters.agent.tools]}
    at: tools
    then: {absent: true}
steps:
  - save: mine
    body:
      uri: "agenta:builtin:agent:v0"
      parameters:
        agent:
          instructions: {agents_md: Say ‘hi’.}
          skills: [{name: notes, description: Notes., body: x}]
          tools: [{type: reference, slug: flow}, {type: gateway, integration: a, action: B, connection: c}]
  - request: POST /api/workflows/revisions/commit
    body: {workflow_revision: {workflow_variant_id: "{{mine.variant}}", base_revision_id: "{{mine.id}}", delta: "{{delta}}"}}
  - request: POST /api/workflows/revisions/retrieve
    body: {workflow_variant_ref: {id: "{{mine.variant}}"}}
    json:
      /workflow_revision/version: {equals: "2"}
      /workflow_revision/data/parameters/agent/{{at}}: "{{then}}"
