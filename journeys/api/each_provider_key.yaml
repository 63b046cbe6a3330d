about: A key of each provider, and a turn on it, reach the runner or are refused with 4xx.
claims: [api.enums]
tags: [api]
harnesses: [pi_core]
needs: [real_service]
for_each: StandardProviderKind
# A local sandbox has neither of these boundaries, so the runner stops before any harness starts.
agent:
  llm: {provider: "{{choice}}", model: no-such-model, connection: {mode: agenta, slug: "gate-{{nonce}}"}}
  sandbox: {kind: local, permissions: {network: {mode: "off"}, filesystem: readonly, enforcement: strict}}
# In the first project, the key would be there for every other trial to find.
steps:
  - request: POST /api/secrets/
    key: second_project
    body:
      slug: "gate-{{nonce}}"
      header: {name: "gate-{{nonce}}"}
      secret: {kind: provider_key, data: {kind: "{{choice}}", provider: {key: "no-key-{{nonce}}"}}}
    status: 200 or 4xx
  - {say: Only the payload matters., key: second_project, may_be_refused: true}
  - error: {matches: (?i)sandbox|network|filesystem}
