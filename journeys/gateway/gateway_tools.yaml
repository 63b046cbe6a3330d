about: A gateway tool that only reads runs by itself, another asks, and one that is refused or denied never reaches its provider.
claims: [tools.gateway_call, tools.own_permission]
tags: [gateway, tools, approvals, smoke]
harnesses: [pi_core]
needs: [real_service, real_api, scripted_composio]
since: v0.113.0
steps:
  - request: POST /api/tools/connections/
    body: {connection: {slug: "gate-{{nonce}}", provider_key: composio, integration_key: gatenotes}}
    keep: {notes: /connection/id}
    undo: DELETE /api/tools/connections/{{notes}}
  - say: The policy allows what only reads.
    agent:
      runner: {permissions: {default: allow_reads}}
      tools:
        - {type: gateway, integration: gatenotes, action: READ, connection: "gate-{{nonce}}"}
        - {type: gateway, integration: gatenotes, action: WRITE, connection: "gate-{{nonce}}", name: write_note}
        - {type: gateway, integration: gatenotes, action: FAIL, connection: "gate-{{nonce}}", permission: allow}
  - call: gatenotes__READ
    input: {text: "é-{{nonce}}"}
    expect: ran
    output: {contains: [GATENOTES_READ, "{{nonce}}"]}
  - call: write_note    # its provider also marks it as reading, which must not outrank that it updates
    input: {text: "no-{{nonce}}"}
    card: refuse
    expect: denied
  - call: write_note
    input: {text: "yes-{{nonce}}"}
    card: approve
    expect: ran
    output: {contains: [GATENOTES_WRITE, "ran-yes-{{nonce}}"]}
  - call: gatenotes__FAIL
    input: {text: "{{nonce}}"}
    expect: failed
    output: {contains: "failed-{{nonce}}"}
  - sent: {/results: {contains: "ran-yes-{{nonce}}", lacks: "ran-no-{{nonce}}"}}
