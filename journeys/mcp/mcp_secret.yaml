about: A header from the vault reaches the MCP server whole, and neither the model nor the stream.
claims: [mcps.secret_header]
tags: [mcp]
harnesses: [claude, codex]
# The server reports a header by its length and by the marker after its last dot.
agent:
  runner: {permissions: {default: allow}}
  mcps:
    - name: gate
      connection:
        type: http
        url: "{{mcp.url}}"
        headers: {X-Plain: "plain.open-{{nonce}}"}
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
  - call: mcp__gate__headers
    expect: ran
    output:
      contains: ["x-plain: 23 bytes, open-{{nonce}}", "x-secret: 35 bytes, seen-{{nonce}}"]
  - frames:                  # with the scripted model, its notes would name the marker too
      "": {text: {contains: "seen-{{nonce}}", lacks: "hush-{{nonce}}"}}
