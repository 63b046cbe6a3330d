about: A header from the vault reaches the MCP server whole, and neither the model nor the stream.
claims: [mcps.secret_header]
tags: [mcp]
harnesses: [claude, codex]
# The server reports a header by its length and by the marker after its last dot.
agent:
  runner: {permissions: {default: allow}}
  mcps:
    - name: "gate{{nonce}}"
      connection:
        type: http
        url: "{{mcp.url}}"
        headers: &plain {X-Plain: "plain.open-{{nonce}}"}
        credentials: {type: header_secret_refs, headers: {X-Secret: "mcp-{{nonce}}"}}
steps:
  - request: POST /api/secrets/
    body:
      slug: "mcp-{{nonce}}"
      header: {name: "mcp-{{nonce}}"}
      secret:
        kind: custom_secret
        data: {secret: {format: text, content: "hush-{{nonce}}.seen-{{nonce}}"}}
    keep: {secret: /id}
    undo: DELETE /api/secrets/{{secret}}
  - request: POST /api/gateways/mcps/endpoints/
    needs: [mcp_gateway]     # there a server is found by its name, and not by its URL
    body:
      endpoint:
        slug: "gate{{nonce}}"
        name: "gate{{nonce}}"
        auth_mode: api_key
        secret_id: "{{secret}}"
        data: {route: {base_url: "{{mcp.url}}", headers: *plain}}
    keep: {gate: /endpoint/id}
    undo: DELETE /api/gateways/mcps/endpoints/{{gate}}
  - call: "mcp__gate{{nonce}}__headers"
    expect: ran
    output:
      contains: "x-plain: 23 bytes, open-{{nonce}}"
      matches: "(x-secret: 35|authorization: 42) bytes, seen-{{nonce}}"    # the gateway sends it as a bearer token
  - frames:                  # with the scripted model, its notes would name the marker too
      "": {text: {contains: "seen-{{nonce}}", lacks: "hush-{{nonce}}"}}
