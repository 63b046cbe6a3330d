about: The service and the catalog give a new agent the documented defaults, with no builtin entries.
claims: [catalog.default, legacy.not_seeded]
tags: [catalog]
harnesses: [pi_core]
needs: [real_service, real_api]
steps:
  - request: POST /services/agent/v0/inspect
    body: {}
    json:
      /revision/data/parameters/agent: &defaults
        contains:
          llm: {provider: openai, model: gpt-5.6-luna}
          tools: []
          mcps: []
          harness: {kind: pi_core}
          runner: {kind: sidecar, permissions: {default: allow_reads}}
          sandbox: {kind: local}
      /revision/data/schemas/parameters/properties/agent/default: *defaults
  - request: GET /api/workflows/catalog/templates/agent
    json: {/template/data/parameters/agent: *defaults}
