about: A connection serves only its own project, from its sign-in until it is revoked, and under its own account.
claims: [tools.gateway_slug, tools.gateway_call]
tags: [gateway, tools, smoke]
needs: [real_api, scripted_composio]
since: v0.113.0
steps:
  - request: POST /api/tools/connections/
    body: {connection: {slug: "gate-{{nonce}}", provider_key: composio, integration_key: gatemail, data: {auth_scheme: oauth}}}
    keep: {mail: /connection/id, account: /connection/data/connected_account_id, state: /connection/data/redirect_url}
    undo: DELETE /api/tools/connections/{{mail}}
  - request: POST /api/tools/call    # nobody has signed in yet
    body: &send {data: {id: call, function: {name: "tools.composio.gatemail.SEND.gate-{{nonce}}", arguments: {text: "{{nonce}}"}}}}
    status: 4xx
  - {request: "GET /api/tools/connections/callback?connected_account_id={{account}}&state=a.b", key: missing, read: text, status: 4xx}
  - {request: "GET /api/tools/connections/callback?connected_account_id=absent&state={{state}}", key: missing, read: text, status: 4xx}
  - request: POST /api/tools/resolve
    body: &tools {tools: [{type: gateway, integration: gatemail, action: SEND, connection: "gate-{{nonce}}"}]}
    status: 4xx
  - {request: "GET /api/tools/connections/callback?connected_account_id={{account}}&state={{state}}", key: missing, read: text, status: 200}
  - {request: POST /api/tools/resolve, body: *tools, json: {/custom/0/input_schema/required: {equals: [text]}}}
  - {request: POST /api/tools/call, body: *send, json: {/call/data/content: {contains: ["ran-{{nonce}}", "{{account}}"]}}}
  - request: POST /api/tools/resolve
    body: {tools: [{type: gateway, integration: gatemail, action: ABSENT, connection: "gate-{{nonce}}"}]}
    status: 404
  - request: POST /api/tools/call
    body: {data: {id: call, function: {name: "tools.composio.gatemail.ABSENT.gate-{{nonce}}", arguments: "{}"}}}
    status: 4xx
  - {request: POST /api/tools/call, key: second_project, body: *send, status: 404}
  - {request: "GET /api/tools/connections/{{mail}}", key: second_project, status: 404}
  - {request: "POST /api/tools/connections/{{mail}}/revoke", json: {/connection/flags/is_valid: {equals: false}}}
  - {request: POST /api/tools/call, body: *send, status: 4xx}
  - request: POST /api/tools/connections/{{mail}}/refresh
    keep: {new_account: /connection/data/connected_account_id, new_state: /connection/data/redirect_url}
  - {request: "GET /api/tools/connections/callback?connected_account_id={{new_account}}&state={{new_state}}", key: missing, read: text, status: 200}
  - {request: POST /api/tools/call, body: *send, json: {/call/data/content: {contains: "{{new_account}}", lacks: "{{account}}"}}}
  - {request: "DELETE /api/tools/connections/{{mail}}"}
  - {request: POST /api/tools/call, body: *send, status: 404}
