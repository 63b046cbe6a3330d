about: A connection that is missing, or holds no key, is refused with 422 before anything starts.
claims: [llm.no_credential]
tags: [refusals, credentials, smoke]
harnesses: [pi_core]
# The connection is this journey's own, since the project may hold a key for any real provider.
agent:
  llm:
    model: "keyless-{{nonce}}/custom/gate-model"
    connection: {mode: agenta, slug: "keyless-{{nonce}}"}
steps:
  - say: The connection does not exist yet.
  - refused: 422
    message: {contains: "keyless-{{nonce}}"}
  - request: POST /api/secrets/
    body:
      slug: "keyless-{{nonce}}"
      header: {name: "keyless-{{nonce}}"}
      secret:
        kind: custom_provider
        data: {kind: custom, provider: {url: "{{model.url}}"}, models: [{slug: gate-model}]}
    keep: {secret: /id}
    undo: DELETE /api/secrets/{{secret}}
  - say: It exists now, with no key.
  - refused: 422
    message: {contains: "keyless-{{nonce}}"}
