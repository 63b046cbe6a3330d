about: The tools of an MCP server that is set to allow run, although the policy denies everything.
claims: [mcps.permission]
tags: [mcp]
harnesses: [claude, codex]
agent:
  runner: {permissions: {default: deny}}
  mcps:
    - {name: "allowed{{nonce}}", connection: &server {type: http, url: "{{mcp.url}}"}, policy: {permission: allow}}
    - {name: "other{{nonce}}", connection: *server}
steps:
  - request: POST /api/gateways/mcps/endpoints/
    needs: [mcp_gateway]     # there a server is found by its name, and not by its URL
    body:
      endpoint:
        slug: "allowed{{nonce}}"
        name: "allowed{{nonce}}"
        auth_mode: none
        data: {route: {base_url: "{{mcp.url}}"}}
    keep: {allowed: /endpoint/id}
    undo: DELETE /api/gateways/mcps/endpoints/{{allowed}}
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
  - call: "mcp__allowed{{nonce}}__echo"
    input: {text: "{{nonce}}"}
    expect: ran
    output: {contains: "echoed-{{nonce}}"}
  - call: "mcp__other{{nonce}}__echo"    # the control: the policy still holds
    input: {text: "{{nonce}}"}
    expect: denied
