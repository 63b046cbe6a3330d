about: The API serves its OpenAPI document, whose part for agents is as the snapshot has it.
claims: [api.document]
tags: [api]
needs: [real_api]
steps:
  - request: GET /api/openapi.json
    json: {/paths: {contains: [/secrets/, /workflows/query]}}
