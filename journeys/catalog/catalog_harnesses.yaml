about: The catalog lists the providers and deployments of each harness, and knows no other harness.
claims: [catalog.pi, catalog.claude, harness.kinds]
tags: [catalog, smoke]
harnesses: [pi_core]
needs: [real_api]
steps:
  - request: GET /api/workflows/catalog/harnesses/pi_core
    json:
      /harness/capabilities/providers:
        contains: [openai, anthropic, gemini, mistral, groq, minimax, together_ai, openrouter]
      /harness/capabilities/deployments: {contains: [direct, custom]}
  - request: GET /api/workflows/catalog/harnesses/claude
    json:
      /harness/capabilities/providers: {equals: [anthropic]}
      /harness/capabilities/deployments: {contains: [direct, custom, bedrock, vertex_ai]}
  - request: GET /api/workflows/catalog/harnesses/codex
    json: {/harness/key: {equals: codex}}
  - request: GET /api/workflows/catalog/harnesses/nonesuch
    status: 404
    output: {text: {contains: nonesuch}}
