about: An MCP server's tools run, and one that fails is shown as failed.
claims: [mcps.call]
tags: [mcp]
harnesses: [claude, codex]
agent:
  runner: {permissions: {default: allow}}
  mcps: [{name: gate, connection: {type: http, url: "{{mcp.url}}"}}]
steps:
  - call: mcp__gate__echo    # the prefix shows that the server answered
    input: {text: "{{nonce}}"}
    expect: ran
    output: {contains: "echoed-{{nonce}}"}
  - call: mcp__gate__fail
    input: {text: "{{nonce}}"}
    expect: failed
    output: {contains: "failed-{{nonce}}"}
