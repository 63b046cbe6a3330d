about: Pi is offered the tools of an MCP server that it is given.
claims: [mcps.pi]
tags: [mcp]
harnesses: [pi_core]
agent:
  mcps: [{name: "gate{{nonce}}", connection: {type: http, url: "{{mcp.url}}"}}]
steps:
  - request: POST /api/gateways/mcps/endpoints/
    needs: [mcp_gateway]     # there a server is found by its name, and not by its URL
    body:
      endpoint:
        slug: "gate{{nonce}}"
        name: "gate{{nonce}}"
        auth_mode: none
        data: {route: {base_url: "{{mcp.url}}"}}
    keep: {gate: /endpoint/id}
    undo: DELETE /api/gateways/mcps/endpoints/{{gate}}
  - say: Use no tool.
  - sent:                    # under whatever prefix
      /tools: {text: {contains: [echo, headers]}}
