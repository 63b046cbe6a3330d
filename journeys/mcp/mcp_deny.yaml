about: The tools of an MCP server that is set to deny are not offered and cannot be called.
claims: [mcps.permission]
tags: [mcp]
harnesses: [claude]
agent:
  runner: {permissions: {default: allow}}
  mcps:
    - {name: "denied{{nonce}}", connection: &server {type: http, url: "{{mcp.url}}"}, policy: {permission: deny}}
    - {name: "other{{nonce}}", connection: *server}
steps:
  - request: POST /api/gateways/mcps/endpoints/
    needs: [mcp_gateway]     # there a server is found by its name, and not by its URL
    body:
      endpoint:
        slug: "denied{{nonce}}"
        name: "denied{{nonce}}"
        auth_mode: none
        data: {route: {base_url: "{{mcp.url}}"}}
    keep: {denied: /endpoint/id}
    undo: DELETE /api/gateways/mcps/endpoints/{{denied}}
  - request: POST /api/gateways/mcps/endpoints/
    needs: [mcp_gateway]
    body:
      endpoint:
        slug: "other{{nonce}}"
        name: "other{{nonce}}"
        auth_mode: none
        data: {route: {base_url: "{{mcp.url}}"}}
    keep: {other: /endpoint/id}
    undo: DELETE /api/gateways/mcps/endpoints/{{other}}
  - call: "mcp__other{{nonce}}__echo"    # the control: the same server under another name
    input: {text: "{{nonce}}"}
    expect: ran
    output: {contains: "echoed-{{nonce}}"}
  - call: "mcp__denied{{nonce}}__echo"
    input: {text: "{{nonce}}"}
    expect: failed
  - sent: {/tools: {contains: "mcp__other{{nonce}}__echo", lacks: "mcp__denied{{nonce}}__echo"}}
