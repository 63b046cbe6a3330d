about: A connection of each kind is stored, and a turn on it reaches the runner or is refused with 4xx.
claims: [api.enums]
harnesses: [pi_core]
needs: [real_service]
cases:
  custom: {kind: custom, harness: pi_core, provider: null}
  azure: {kind: azure, harness: pi_core, provider: null}
  bedrock: {kind: bedrock, harness: pi_core, provider: null}
  sagemaker: {kind: sagemaker, harness: pi_core, provider: null}
  vertex_ai: {kind: vertex_ai, harness: pi_core, provider: null}
  openai: {kind: openai, harness: pi_core, provider: null}
  cohere: {kind: cohere, harness: pi_core, provider: null}
  anyscale: {kind: anyscale, harness: pi_core, provider: null}
  deepinfra: {kind: deepinfra, harness: pi_core, provider: null}
  alephalpha: {kind: alephalpha, harness: pi_core, provider: null}
  groq: {kind: groq, harness: pi_core, provider: null}
  minimax: {kind: minimax, harness: pi_core, provider: null}
  mistral: {kind: mistral, harness: pi_core, provider: null}
  mistralai: {kind: mistralai, harness: pi_core, provider: null}
  anthropic: {kind: anthropic, harness: pi_core, provider: null}
  perplexityai: {kind: perplexityai, harness: pi_core, provider: null}
  together_ai: {kind: together_ai, harness: pi_core, provider: null}
  openrouter: {kind: openrouter, harness: pi_core, provider: null}
  gemini: {kind: gemini, harness: pi_core, provider: null}
  claude_custom: {kind: custom, harness: claude, provider: anthropic}
  claude_azure: {kind: azure, harness: claude, provider: anthropic}
  claude_bedrock: {kind: bedrock, harness: claude, provider: anthropic}
  claude_vertex_ai: {kind: vertex_ai, harness: claude, provider: anthropic}
  codex_custom: {kind: custom, harness: codex, provider: openai}
# A local sandbox has neither of these boundaries, so the runner stops before any harness starts.
agent:
  harness: {kind: "{{harness}}"}
  llm:
    provider: "{{provider}}"
    model: "gate-{{nonce}}/{{kind}}/no-such-model"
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
          kind: "{{kind}}"
          provider: {url: "{{model.url}}", key: "no-key-{{nonce}}"}
          models: [{slug: no-such-model}]
    keep: {secret: /id}
    undo: DELETE /api/secrets/{{secret}}
  - {say: Only the payload matters., key: second_project, may_be_refused: true}
  - error: {matches: (?i)sandbox|network|filesystem}
