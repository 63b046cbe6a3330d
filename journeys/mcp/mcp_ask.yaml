about: Each call to an MCP server that is set to ask raises a card, although the policy allows everything.
claims: [mcps.permission]
tags: [mcp]
harnesses: [claude, codex]
agent:
  runner: {permissions: {default: allow}}
  mcps:
    - {name: gated, connection: &server {type: http, url: "{{mcp.url}}"}, policy: {permission: ask}}
    - {name: other, connection: *server}
steps:
  - call: mcp__other__echo   # the control: a server with no permission of its own runs
    input: {text: "other-{{nonce}}"}
    expect: ran
    output: {contains: "echoed-other-{{nonce}}"}
  - call: mcp__gated__echo
    input: {text: "approved-{{nonce}}"}
    card: approve
    expect: ran
    output: {contains: "echoed-approved-{{nonce}}"}
  - call: mcp__gated__echo
    input: {text: "refused-{{nonce}}"}
    card: refuse
    expect: denied
