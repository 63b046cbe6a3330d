about: A connection of each kind, and a turn on it, reach the runner or are refused with 4xx.
claims: [api.enums]
tags: [api]
harnesses: [pi_core]
needs: [real_service]
for_each: CustomProviderKind
cases:
  pi: {harness: pi_core, provider: null}
  claude: {harness: claude, provider: anthropic}
# A local sandbox has neither of these boundaries, so the runner stops before any harness starts.
agent:
  harness: {kind: "{{harness}}"}
  llm:
    provider: "{{provider}}"
    model: "gate-{{nonce}}/{{choice}}/no-such-model"
    connection: {mode: agenta, slug: "gate-{{nonce}}"}
  sandbox: {kind: local, permissions: {network: {mode: "off"}, filesystem: readonly, enforcement: strict}}
steps:
  - request: POST /api/secrets/
    key: second_project
    body:
      slug: "gate-{{nonce}}"
      header: {name: "gate-{{nonce}}"}
      secret:
        kind: custom_provider
        data:
          kind: "{{choice}}"
          provider: {url: "{{model.url}}", key: "no-key-{{nonce}}"}
          models: [{slug: no-such-model}]
    status: 200 or 4xx
  - {say: Only the payload matters., key: second_project, may_be_refused: true}
  - error: {matches: (?i)sandbox|network|filesystem}
