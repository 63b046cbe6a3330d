about: A turn's trace has the reply as its output, in plain text, and a span for its call.
claims: [tracing.output]
tags: [tracing]
harnesses: [pi_core]
needs: [real_service, real_api]
steps:
  - call: ls
    expect: ran
    output: {contains: AGENTS.md}
  - request: POST /api/spans/query
    body: {filtering: {conditions: [{field: trace_id, value: "{{trace}}"}]}}
    within: 60
    json:
      /spans/span_type=workflow: {count: 1}
      /spans/span_type=tool: {count: 1}
  - request: POST /api/spans/query
    body: {filtering: {conditions: [{field: trace_id, value: "{{trace}}"}]}}
    json: {/spans/span_type=workflow/0/attributes/ag/data/outputs: {matches: "done-{{nonce}}"}}
