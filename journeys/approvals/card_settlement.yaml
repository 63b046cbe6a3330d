about: A stored card keeps its first answer, and ending its session cancels only those that still wait.
claims: [approvals.settlement]
tags: [approvals, smoke]
needs: [real_api]
since: v0.112.1
steps:
  - request: POST /api/sessions/interactions/
    body: {session_id: "gate-{{nonce}}", token: approval, kind: user_approval}
    undo: DELETE /api/sessions/?session_id=gate-{{nonce}}
  - request: POST /api/sessions/interactions/
    body: {session_id: "gate-{{nonce}}", token: form, kind: user_input}
  - request: POST /api/sessions/interactions/
    body: {session_id: "gate-{{nonce}}", token: waiting, kind: client_tool}
  - request: POST /api/sessions/interactions/transition
    body: {session_id: "gate-{{nonce}}", token: approval, status: resolved, resolution: {verdict: maybe, tool_call_id: c}}
    status: 4xx
  - request: POST /api/sessions/interactions/transition
    body: {session_id: "gate-{{nonce}}", token: approval, status: resolved, resolution: {verdict: denied, tool_call_id: c}}
  - request: POST /api/sessions/interactions/transition
    body: {session_id: "gate-{{nonce}}", token: approval, status: resolved, resolution: {verdict: approved, tool_call_id: c}}
    status: 4xx
  - request: POST /api/sessions/interactions/transition    # only an approval is ever resolved
    body: {session_id: "gate-{{nonce}}", token: form, status: resolved}
    status: 4xx
  - request: POST /api/sessions/interactions/transition
    body: {session_id: "gate-{{nonce}}", token: form, status: responded, resolution: {colour: "teal-{{nonce}}"}}
  - request: POST /api/sessions/interactions/query
    body: {query: {session_id: "gate-{{nonce}}", status: pending}}
    json: {/interactions/*/token: {equals: [waiting]}}
  - request: DELETE /api/sessions/streams/?session_id=gate-{{nonce}}
  - request: POST /api/sessions/interactions/query
    body: {query: {session_id: "gate-{{nonce}}"}}
    json:
      /interactions/token=approval/0: {contains: {status: resolved, data: {resolution: {verdict: denied}}}}
      /interactions/token=form/0: {contains: {status: responded, data: {resolution: {colour: "teal-{{nonce}}"}}}}
      /interactions/token=waiting/0/status: {equals: cancelled}
