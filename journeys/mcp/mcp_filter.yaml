about: With a list of tools to include, an MCP server's other tools are not offered and cannot be called.
claims: [mcps.filter]
tags: [mcp]
harnesses: [claude]
agent:
  runner: {permissions: {default: allow}}
  mcps:
    - name: "gate{{nonce}}"
      connection: {type: http, url: "{{mcp.url}}"}
      policy: {tools: {mode: include, names: [headers]}}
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
  - call: "mcp__gate{{nonce}}__echo"
    input: {text: "{{nonce}}"}
    expect: failed
  - sent: {/tools: {contains: "mcp__gate{{nonce}}__headers", lacks: "mcp__gate{{nonce}}__echo"}}
  - call: "mcp__gate{{nonce}}__headers"    # the control: the listed tool runs
    expect: ran
    output: {contains: content-type}
