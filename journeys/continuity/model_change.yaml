about: Another model of the same connection answers the next turn, and is sent the conversation so far.
claims: [sessions.template_change]
tags: [continuity]
harnesses: [pi_core]
needs: [real_service, real_api]
since: v0.113.0
agent:
  llm: {model: "own-{{nonce}}/custom/first", connection: {mode: agenta, slug: "own-{{nonce}}"}}
steps:
  - request: POST /api/secrets/
    body:
      slug: "own-{{nonce}}"
      header: {name: "own-{{nonce}}"}
      secret:
        kind: custom_provider
        data: {kind: custom, provider: {url: "{{model.url}}", key: "{{model.key}}"}, models: [{slug: first}, {slug: second}]}
    keep: {secret: /id}
    undo: DELETE /api/secrets/{{secret}}
  - say: "one-{{nonce}}"
  - sent: {/model: {matches: first$}}
  - say: "two-{{nonce}}"
    agent: {llm: {model: "own-{{nonce}}/custom/second"}}
  - sent: {/model: {matches: second$}, /messages: {contains: ["one-{{nonce}}", "two-{{nonce}}"]}}
