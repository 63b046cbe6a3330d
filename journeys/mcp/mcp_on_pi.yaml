about: Pi is offered the tools of an MCP server that it is given.
claims: [mcps.pi]
tags: [mcp]
harnesses: [pi_core]
agent:
  mcps: [{name: gate, connection: {type: http, url: "{{mcp.url}}"}}]
steps:
  - say: Use no tool.
  - sent:                    # under whatever prefix
      /tools: {text: {contains: [echo, headers]}}
