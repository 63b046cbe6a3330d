about: With a list of tools to include, an MCP server's other tools are not offered and cannot be called.
claims: [mcps.filter]
tags: [mcp]
harnesses: [claude]
agent:
  runner: {permissions: {default: allow}}
  mcps:
    - name: gate
      connection: {type: http, url: "{{mcp.url}}"}
      policy: {tools: {mode: include, names: [headers]}}
steps:
  - call: mcp__gate__headers # the control: the listed tool runs
    expect: ran
    output: {contains: content-type}
  - call: mcp__gate__echo
    input: {text: "{{nonce}}"}
    expect: failed
  - sent: {/tools: {contains: mcp__gate__headers, lacks: mcp__gate__echo}}
