about: A key is in no card or record of its session, and once deleted it serves no further turn.
claims: [vault.removed, vault.not_shown]
tags: [credentials]
harnesses: [pi_core]
needs: [real_service, real_api]
steps:
  - connect: "private-{{nonce}}"
  - say: A card stores the turn's template.
  - call: bash
    input: {command: "touch card-{{nonce}}"}
    expect: asks
  - sent: {/key: {equals: "private-{{nonce}}"}}
  - request: GET /api/sessions/interactions/{{card}}
    json: {/interaction/data: {text: {contains: "card-{{nonce}}", lacks: ".private-{{nonce}}"}}}
  - stored: records
    json: {/records: {text: {contains: interaction_request, lacks: ".private-{{nonce}}"}}}
  - request: DELETE /api/secrets/{{connection}}
  - say: The session is warm, and its key is gone.
  - refused: 422
    message: {contains: "own-{{nonce}}"}
