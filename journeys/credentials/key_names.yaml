about: Keys that are stored with no name get different ones, and a turn that could mean either is refused.
claims: [vault.names]
tags: [credentials, smoke]
harnesses: [pi_core]
needs: [real_service, real_api]
since: v0.113.0
snapshots: false    # the names follow from the keys that other trials have stored
# A local sandbox has neither of these boundaries, so no harness could start.
agent:
  llm: {provider: groq, model: no-such-model, connection: null}
  sandbox: {kind: local, permissions: {network: {mode: "off"}, filesystem: readonly, enforcement: strict}}
steps:
  - request: POST /api/secrets/
    key: second_project
    body: &key {header: {description: Unnamed.}, secret: {kind: provider_key, data: {kind: groq, provider: {key: "no-key-{{nonce}}"}}}}
    keep: {first: /slug}
  - request: POST /api/secrets/
    key: second_project
    body: *key
    json: {/slug: {matches: \w, lacks: "{{first}}"}, /header/name: {matches: \d$}}
  - {say: Only the payload matters., key: second_project}
  - refused: 4xx
