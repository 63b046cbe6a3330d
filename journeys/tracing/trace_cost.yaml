about: A model call's span is priced by its tokens, and those from the provider's cache at their lower rate.
claims: [tracing.cost]
tags: [tracing]
needs: [real_api]
steps:
  - request: POST /api/workflows/    # only for an id that no other run has
    body: {workflow: {slug: "gate-{{nonce}}"}}
    keep: {id: /workflow/id}
    undo: POST /api/workflows/{{id}}/archive
  - request: POST /api/tracing/spans/ingest
    body:
      spans:
        - trace_id: "{{id}}"
          span_id: 00000000-0000-4000-8000-000000000001
          span_name: fresh
          attributes:
            ag:
              type: {span: chat}
              meta: {response: {model: gpt-4o-mini}}
              metrics: {tokens: {incremental: {prompt: 100000}}}
        - trace_id: "{{id}}"
          span_id: 00000000-0000-4000-8000-000000000002
          parent_id: 00000000-0000-4000-8000-000000000001
          span_name: cached
          attributes:
            ag:
              type: {span: chat}
              meta: {response: {model: gpt-4o-mini}}
              metrics: {tokens: {incremental: {prompt: 100000, cache_read: 100000}}}
    undo: DELETE /api/tracing/traces/{{id}}
  - request: POST /api/spans/query
    body: &trace {filtering: {conditions: [{field: trace_id, value: "{{id}}"}]}}
    within: 60
    json: {/spans: {count: 2}}
  - request: POST /api/spans/query    # the list prices are $0.015 and $0.0075
    body: *trace
    json:
      /spans/span_name=fresh/0/attributes/ag/metrics/costs/incremental/total: {at_least: 0.014, at_most: 0.016}
      /spans/span_name=cached/0/attributes/ag/metrics/costs/incremental/total: {at_least: 0.007, at_most: 0.008}
