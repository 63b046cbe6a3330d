about: An MCP server with a bad name, a header set twice or a contradictory tool list is refused.
claims: [mcps.name, mcps.headers, mcps.tool_list]
tags: [refusals]
harnesses: [pi_core]
needs: [real_service]
cases:
  name_empty: {field: name, bad: "", good: a}
  name_long: {field: name, bad: "{{a*129}}", good: "{{a*128}}"}
  name_space: {field: name, bad: my notes, good: My.notes_2-b}
  name_reserved: {field: name, bad: agenta-tools, good: agenta-tools-2}
  header_twice:
    field: connection
    bad:
      type: http
      url: &closed https://127.0.0.1:9/mcp
      headers: {X-Team: a}
      credentials: &secret {type: header_secret_refs, headers: {x-team: absent}}
    good: {type: http, url: *closed, headers: {X-Other: a}, credentials: *secret}
  include_without_names:
    field: policy
    bad: {tools: {mode: include}}
    good: {tools: {mode: include, names: [search]}}
  all_with_names:
    field: policy
    bad: {tools: {mode: all, names: [search]}}
    good: {tools: {mode: all}}
steps:
  - say: One field is wrong.
    agent: {mcps: [{name: notes, connection: {type: http, url: *closed}, "{{field}}": "{{bad}}"}]}
  - refused: 4xx
    message: {matches: '\b{{field}}\b'}
  - say: The control gets as far as the sandbox.
    agent:
      mcps: [{name: notes, connection: {type: http, url: *closed}, "{{field}}": "{{good}}"}]
      sandbox: {kind: nowhere}
  - refused: 403
    message: {contains: nowhere}
