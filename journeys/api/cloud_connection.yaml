about: A cloud's connection that has a region in place of an address reaches the runner.
claims: [api.enums]
tags: [api, smoke]
harnesses: [pi_core]
needs: [real_service, real_api]
since: v0.113.0
cases:
  bedrock: {kind: bedrock, extras: {aws_region_name: eu-west-1, aws_bearer_token_bedrock: "no-key-{{nonce}}"}}
  vertex_ai: {kind: vertex_ai, extras: {vertex_ai_location: europe-west1, vertex_ai_project: absent, vertex_ai_credentials: "no-key-{{nonce}}"}}
# A local sandbox has neither of these boundaries, so the runner stops before any harness starts.
agent:
  harness: {kind: claude}
  llm: {provider: anthropic, model: "gate-{{nonce}}/{{kind}}/no-such-model", connection: {mode: agenta, slug: "gate-{{nonce}}"}}
  sandbox: {kind: local, permissions: {network: {mode: "off"}, filesystem: readonly, enforcement: strict}}
steps:
  - request: POST /api/secrets/
    key: second_project
    body:
      slug: "gate-{{nonce}}"
      header: {name: "gate-{{nonce}}"}
      secret: {kind: custom_provider, data: {kind: "{{kind}}", provider: {extras: "{{extras}}"}, models: [{slug: no-such-model}]}}
  - {say: Only the payload matters., key: second_project}
  - error: {matches: (?i)sandbox|network|filesystem}
