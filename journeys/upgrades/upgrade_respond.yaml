about: A card of the old release is still offered after an upgrade, and its approval through the API runs the call.
claims: [upgrades.cards]
tags: [upgrades]
harnesses: [pi_core]
needs: [real_api, store, scripted_model]
snapshots: false
steps:
  - save: mine
  - {say: Go., revision: mine, agent: {}}
  - call: bash
    input: {command: "echo {{nonce}}-$((6 * 7)) >> runs.txt"}
    expect: asks
  - request: GET /api/sessions/interactions/{{card}}
    json: {/interaction/status: {equals: pending}}
  - {deployment: upgrade, settle: owner_ttl}
  - request: GET /api/sessions/interactions/{{card}}
    json: {/interaction/status: {equals: pending}}
  - respond: approve
  - stored: records
    within: 120
    json: {/records/record_type=done: {count: 2}}
  - stored: {file: runs.txt}
    json: {/content: {equals: "{{nonce}}-42\n"}}
  - request: POST /api/sessions/turns/query    # the control: a command that upgraded nothing leaves it warm
    body: {query: {session_id: "{{session}}"}}
    within: 30
    keep: {sandbox: /turns/0/sandbox_id, other: /turns/1/sandbox_id}
    json: {"/turns/sandbox_id={{sandbox}}": {count: 1}}
