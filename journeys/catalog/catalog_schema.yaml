about: The catalog serves the template's schema, which names each section and allows no other.
claims: [catalog.schema, runner.kind]
tags: [catalog]
harnesses: [pi_core]
needs: [real_api]
steps:
  - request: GET /api/workflows/catalog/types/agent-template
    json:
      /type/json_schema/additionalProperties: {equals: false}
      /type/json_schema: {contains: properties, lacks: required}
      /type/json_schema/properties:
        contains: [instructions, llm, tools, mcps, skills, harness, runner, sandbox]
        lacks: [model, agents_md]
      /type/json_schema/properties/runner/properties/kind/const: {equals: sidecar}
      /type/json_schema/properties/sandbox/properties/kind/enum: {contains: [local, daytona]}
