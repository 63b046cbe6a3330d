about: A key is in no card or record of its session, and once deleted it serves no further turn.
claims: [vault.removed, vault.not_shown]
tags: [credentials]
harnesses: [pi_core]
needs: [real_service, real_api]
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
        data:
          kind: custom
          provider: {url: "{{model.url}}", key: "{{model.key}}.private-{{nonce}}"}
          models: [{slug: gate-model}]
    keep: {secret: /id}
    undo: DELETE /api/secrets/{{secret}}
  - say: A card stores the turn's template.
  - call: bash
    input: {command: "touch card-{{nonce}}"}
    expect: asks
  - sent: {/key: {equals: "private-{{nonce}}"}}
  - request: GET /api/sessions/interactions/{{card}}
    json: {/interaction/data: {text: {contains: "card-{{nonce}}", lacks: ".private-{{nonce}}"}}}
  - request: POST /api/sessions/records/query
    body: {session_id: "{{session}}"}
    within: 60
    json: {/records: {text: {contains: interaction_request, lacks: ".private-{{nonce}}"}}}
  - request: DELETE /api/secrets/{{secret}}
  - say: The session is warm, and its key is gone.
  - refused: 422
    message: {contains: "own-{{nonce}}"}
