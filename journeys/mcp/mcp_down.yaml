about: An MCP server that is down costs the agent only that server's tools.
claims: [mcps.down]
tags: [mcp]
harnesses: [claude]
agent:
  runner: {permissions: {default: allow}}
  mcps:
    - {name: down, connection: {type: http, url: "{{mcp.url}}/down"}}   # answers 503
    - {name: up, connection: {type: http, url: "{{mcp.url}}"}}
steps:
  - call: mcp__up__echo
    input: {text: "{{nonce}}"}
    expect: ran
    output: {contains: "echoed-{{nonce}}"}
  - sent: {/tools: {contains: mcp__up__echo, lacks: mcp__down__echo}}
