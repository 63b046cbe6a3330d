about: An MCP server's tools run, and one that fails is shown as failed.
claims: [mcps.call]
tags: [mcp]
harnesses: [claude, codex]
agent:
  runner: {permissions: {default: allow}}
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
  - call: "mcp__gate{{nonce}}__echo"    # the prefix shows that the server answered
    input: {text: "{{nonce}}"}
    expect: ran
    output: {contains: "echoed-{{nonce}}"}
  - call: "mcp__gate{{nonce}}__fail"
    input: {text: "{{nonce}}"}
    expect: failed
    output: {contains: "failed-{{nonce}}"}
