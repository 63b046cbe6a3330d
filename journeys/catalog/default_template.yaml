about: The service and the catalog give a new agent Pi and a model, with no builtin entries and no MCP server.
claims: [catalog.default, legacy.not_seeded]
tags: [catalog, smoke]
harnesses: [pi_core]
needs: [real_service, real_api]
steps:
  - request: POST /services/agent/v0/inspect
    body: {}
    json:
      /revision/data/parameters/agent: &defaults
        contains: {mcps: [], harness: {kind: pi_core}, runner: {kind: sidecar}}
      /revision/data/parameters/agent/llm: &model {contains: [provider, model]}
      /revision/data/parameters/agent/tools/type=builtin: {count: 0}
      /revision/data/schemas/parameters/properties/agent/default: *defaults
  - request: GET /api/workflows/catalog/templates/agent
    json:
      /template/data/parameters/agent: *defaults
      /template/data/parameters/agent/llm: *model
      /template/data/parameters/agent/tools/type=builtin: {count: 0}
