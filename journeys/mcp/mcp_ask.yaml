about: Each call to an MCP server that is set to ask raises a card, although the policy allows everything.
claims: [mcps.permission]
tags: [mcp]
harnesses: [claude, codex]
agent:
  runner: {permissions: {default: allow}}
  mcps:
    - {name: "gated{{nonce}}", connection: &server {type: http, url: "{{mcp.url}}"}, policy: {permission: ask}}
    - {name: "other{{nonce}}", connection: *server}
steps:
  - request: POST /api/gateways/mcps/endpoints/
    needs: [mcp_gateway]     # there a server is found by its name, and not by its URL
    body:
      endpoint:
        slug: "gated{{nonce}}"
        name: "gated{{nonce}}"
        auth_mode: none
        data: {route: {base_url: "{{mcp.url}}"}}
    keep: {gated: /endpoint/id}
    undo: DELETE /api/gateways/mcps/endpoints/{{gated}}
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
  - call: "mcp__other{{nonce}}__echo"    # the control: a server with no permission of its own runs
    input: {text: "other-{{nonce}}"}
    expect: ran
    output: {contains: "echoed-other-{{nonce}}"}
  - call: "mcp__gated{{nonce}}__echo"
    input: {text: "approved-{{nonce}}"}
    card: approve
    expect: ran
    output: {contains: "echoed-approved-{{nonce}}"}
  - call: "mcp__gated{{nonce}}__echo"
    input: {text: "refused-{{nonce}}"}
    card: refuse
    expect: denied
