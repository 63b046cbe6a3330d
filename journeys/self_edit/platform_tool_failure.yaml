about: A platform tool that the API refuses is a failed call, and the model gets the API's reason.
claims: [self_edit.platform_failure]
tags: [self_edit, tools]
harnesses: [pi_core]
needs: [real_service, real_api]
agent:
  tools: [{type: platform, op: query_workflows}, {type: platform, op: remove_schedule, permission: allow}]
steps:
  - save: found
    body: {uri: "agenta:custom:mock:v0", parameters: {key: pass}}
  - say: One of the two calls fails.
  - call: query_workflows    # the control
    input: {workflow_refs: [{id: "{{found.workflow}}"}]}
    expect: ran
    output: {contains: "{{found.slug}}"}
  - call: remove_schedule
    input: {id: 00000000-0000-4000-8000-000000000000}
    expect: failed
    told: {contains: not found}    # the API gives this reason no code
