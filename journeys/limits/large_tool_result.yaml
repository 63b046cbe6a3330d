about: A workflow's result of over 100,000 bytes is cut before it reaches the model.
claims: [limits.tool_result]
tags: [limits, tools]
harnesses: [pi_core]
needs: [real_service, real_api]
steps:
  - save: large
    body:
      uri: "agenta:custom:mock:v0"
      parameters: {key: static, kwargs: {output: "head-{{nonce}} {{x*99000}} within-{{nonce}} {{x*2000}} tail-{{nonce}}"}}
  - say: The tool's result is too large.
    agent: {tools: [{type: reference, slug: "{{large.slug}}", permission: allow}]}
  - call: "{{large.slug}}"
    expect: ran
    output: {contains: "head-{{nonce}}"}
    told: {contains: ["head-{{nonce}}", "within-{{nonce}}"], lacks: "tail-{{nonce}}"}
