about: A card that is approved through the API resumes a lost session from its records, under its draft.
claims: [approvals.outside_rebuilt]
tags: [approvals]
harnesses: [pi_core]
needs: [real_service, real_api, store]
agent:
  llm:
    model: "own-{{nonce}}/custom/gate-model"
    connection: {mode: agenta, slug: "own-{{nonce}}"}
  harness: {permissions: {deny: [Bash]}}
steps:
  - request: POST /api/secrets/
    body:
      slug: "own-{{nonce}}"
      header: {name: "own-{{nonce}}"}
      secret:
        kind: custom_provider
        data: {kind: custom, provider: {url: "{{model.url}}", key: "{{model.key}}"}, models: [{slug: gate-model}]}
    keep: {secret: /id}
    undo: DELETE /api/secrets/{{secret}}
  - save: mine
  - say: The saved agent denies Bash, and this draft asks.
    revision: mine
    agent: {harness: {permissions: {deny: []}}}
  - call: bash
    input: {command: "echo {{nonce}}-$((6 * 7)) >> runs.txt"}
    expect: asks
  - request: POST /api/sessions/records/query
    body: {session_id: "{{session}}"}
    within: 60
    json: {/records/record_type=done: {count: 1}}
  - request: PUT /api/secrets/{{secret}}    # a new key ends the waiting sandbox
    body:
      header: {name: "own-{{nonce}}"}
      secret:
        kind: custom_provider
        data:
          kind: custom
          provider: {url: "{{model.url}}", key: "{{model.key}}.second"}
          models: [{slug: gate-model}]
  - respond: approve
    body: {answer: {tool_call_id: null}}    # the mobile app sends none, so the API must find the call
  - request: POST /api/sessions/records/query
    body: {session_id: "{{session}}"}
    within: 120
    json: {/records/record_type=done: {count: 2}}
  - request: GET /api/mounts/{{mount}}/files?read=runs.txt
    within: store_settle
    json: {/content: {equals: "{{nonce}}-42\n"}}
  - request: GET /api/sessions/interactions/{{card}}
    within: 30
    json: {/interaction/status: {equals: resolved}, /interaction/data/resolution/verdict: {equals: approved}}
  - request: POST /api/sessions/turns/query    # the control: it really was rebuilt
    body: {query: {session_id: "{{session}}"}}
    within: 30
    keep: {sandbox: /turns/0/sandbox_id, other: /turns/1/sandbox_id}
    json: {"/turns/sandbox_id={{sandbox}}": {count: 1}}
