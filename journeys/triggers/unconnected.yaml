about: With no account at an outside provider, its calls and callbacks are refused, and no text becomes markup.
claims: [triggers.unconnected]
tags: [triggers, smoke]
needs: [real_api]
since: v0.113.0
steps:
  - request: POST /api/tools/call
    key: second_project
    body: {data: {id: call, function: {name: tools.composio.absent.ABSENT.absent, arguments: {}}}}
    status: 404
  - request: POST /api/tools/call
    body: {data: {id: call, function: {name: tools.composio.absent, arguments: {}}}}
    status: 4xx
  - request: GET /api/tools/connections/callback?status=failed&error_message=%3Cb%3Eno-{{nonce}}
    read: text
    status: 4xx
    output: {contains: "no-{{nonce}}", lacks: "<b>no-"}
  - {request: "GET /api/tools/connections/callback?connected_account_id=absent&state=unsigned", read: text, status: 4xx}
  - {request: POST /api/triggers/composio/events/, key: missing, body: {metadata: {id: a, trigger_id: b}}, status: 401}
  - request: POST /api/triggers/composio/events/    # signed long ago
    key: missing
    headers: {webhook-signature: "v1,unsigned-{{nonce}}", webhook-id: a, webhook-timestamp: "1"}
    body: {metadata: {id: a, trigger_id: b}}
    status: 401
