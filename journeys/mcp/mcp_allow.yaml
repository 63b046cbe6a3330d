about: The tools of an MCP server that is set to allow run, although the policy denies everything.
claims: [mcps.permission]
tags: [mcp]
harnesses: [claude, codex]
agent:
  runner: {permissions: {default: deny}}
  mcps:
    - {name: allowed, connection: &server {type: http, url: "{{mcp.url}}"}, policy: {permission: allow}}
    - {name: other, connection: *server}
steps:
  - call: mcp__allowed__echo
    input: {text: "{{nonce}}"}
    expect: ran
    output: {contains: "echoed-{{nonce}}"}
  - call: mcp__other__echo   # the control: the policy still holds
    input: {text: "{{nonce}}"}
    expect: denied
