about: A key of each provider is stored, and a turn on it reaches the runner or is refused with 4xx.
claims: [api.enums]
harnesses: [pi_core]
needs: [real_service]
cases:
  openai: {provider: openai}
  cohere: {provider: cohere}
  anyscale: {provider: anyscale}
  deepinfra: {provider: deepinfra}
  alephalpha: {provider: alephalpha}
  groq: {provider: groq}
  minimax: {provider: minimax}
  mistral: {provider: mistral}
  mistralai: {provider: mistralai}
  anthropic: {provider: anthropic}
  perplexityai: {provider: perplexityai}
  together_ai: {provider: together_ai}
  openrouter: {provider: openrouter}
  gemini: {provider: gemini}
# A local sandbox has neither of these boundaries, so the runner stops before any harness starts.
agent:
  llm: {provider: "{{provider}}", model: no-such-model, connection: {mode: agenta, slug: "gate-{{nonce}}"}}
  sandbox: {kind: local, permissions: {network: {mode: "off"}, filesystem: readonly, enforcement: strict}}
# In the first project, the key would be there for every other trial to find.
steps:
  - request: POST /api/secrets/
    key: second_project
    body:
      slug: "gate-{{nonce}}"
      header: {name: "gate-{{nonce}}"}
      secret: {kind: provider_key, data: {kind: "{{provider}}", provider: {key: "no-key-{{nonce}}"}}}
    keep: {secret: /id}
    undo: DELETE /api/secrets/{{secret}}
  - {say: Only the payload matters., key: second_project, may_be_refused: true}
  - error: {matches: (?i)sandbox|network|filesystem}
