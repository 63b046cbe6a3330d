about: A key that changes in the vault is the one that the session's next turn uses.
claims: [sessions.rotate, llm.custom_connection]
harnesses: [pi_core]
# The scripted model reports the label that follows its key. The secret is this journey's own.
agent:
  llm:
    model: "rotate-{{nonce}}/custom/gate-model"
    connection: {mode: agenta, slug: "rotate-{{nonce}}"}
steps:
  - request: POST /api/secrets/
    body:
      slug: "rotate-{{nonce}}"
      header: {name: "rotate-{{nonce}}"}
      secret:
        kind: custom_provider
        data:
          kind: custom
          provider: {url: "{{model.url}}", key: "{{model.key}}.first-{{nonce}}"}
          models: [{slug: gate-model}]
    keep: {secret: /id}
    undo: DELETE /api/secrets/{{secret}}
  - say: The key is the first one.
  - sent: {/key: {equals: "first-{{nonce}}"}}
  - request: PUT /api/secrets/{{secret}}
    body:
      header: {name: "rotate-{{nonce}}"}
      secret:
        kind: custom_provider
        data:
          kind: custom
          provider: {url: "{{model.url}}", key: "{{model.key}}.second-{{nonce}}"}
          models: [{slug: gate-model}]
  - say: The key has changed.
  - sent: {/key: {equals: "second-{{nonce}}"}}
