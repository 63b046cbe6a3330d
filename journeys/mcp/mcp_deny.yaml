about: The tools of an MCP server that is set to deny are not offered and cannot be called.
claims: [mcps.permission]
tags: [mcp]
harnesses: [claude]
agent:
  runner: {permissions: {default: allow}}
  mcps:
    - {name: denied, connection: &server {type: http, url: "{{mcp.url}}"}, policy: {permission: deny}}
    - {name: other, connection: *server}
steps:
  - call: mcp__other__echo   # the control: the same server under another name
    input: {text: "{{nonce}}"}
    expect: ran
    output: {contains: "echoed-{{nonce}}"}
  - call: mcp__denied__echo
    input: {text: "{{nonce}}"}
    expect: failed
    output: {contains: No such tool}
  - sent: {/tools: {contains: mcp__other__echo, lacks: mcp__denied__echo}}
