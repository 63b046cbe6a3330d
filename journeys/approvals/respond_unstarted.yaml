about: An approval whose run cannot start is not used up.
claims: [approvals.not_used_up]
tags: [approvals]
harnesses: [pi_core]
needs: [real_service, real_api]
until: v0.121.0              # from then on the answer is kept, and delivered again
agent:
  llm:
    model: "own-{{nonce}}/custom/gate-model"
    connection: {mode: agenta, slug: "own-{{nonce}}"}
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
  - say: The model's key goes while the card waits.
    revision: mine
    agent: {}
  - call: bash
    input: {command: "touch ran-$$"}
    expect: asks
  - request: DELETE /api/secrets/{{secret}}
  - respond: approve
  - request: GET /api/sessions/interactions/{{card}}
    within: 20
    json: {/interaction/status: {equals: pending}}
