about: An MCP server that is down costs the agent only that server's tools.
claims: [mcps.down]
tags: [mcp]
harnesses: [claude]
agent:
  runner: {permissions: {default: allow}}
  mcps:
    - {name: "down{{nonce}}", connection: {type: http, url: "{{mcp.url}}/down"}}   # answers 503
    - {name: "up{{nonce}}", connection: {type: http, url: "{{mcp.url}}"}}
steps:
  - request: POST /api/gateways/mcps/endpoints/
    needs: [mcp_gateway]     # there a server is found by its name, and not by its URL
    body:
      endpoint:
        slug: "down{{nonce}}"
        name: "down{{nonce}}"
        auth_mode: none
        data: {route: {base_url: "{{mcp.url}}/down"}}
    keep: {down: /endpoint/id}
    undo: DELETE /api/gateways/mcps/endpoints/{{down}}
  - request: POST /api/gateways/mcps/endpoints/
    needs: [mcp_gateway]
    body:
      endpoint:
        slug: "up{{nonce}}"
        name: "up{{nonce}}"
        auth_mode: none
        data: {route: {base_url: "{{mcp.url}}"}}
    keep: {up: /endpoint/id}
    undo: DELETE /api/gateways/mcps/endpoints/{{up}}
  - call: "mcp__up{{nonce}}__echo"
    input: {text: "{{nonce}}"}
    expect: ran
    output: {contains: "echoed-{{nonce}}"}
  - sent: {/tools: {contains: "mcp__up{{nonce}}__echo", lacks: "mcp__down{{nonce}}__echo"}}
