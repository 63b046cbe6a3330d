about: A model with no provider is refused until a connection in the vault lists it.
claims: [llm.provider_inferred]
tags: [template]
harnesses: [pi_core]
needs: [real_service]
# A local sandbox cannot cut the network, so the runner stops before the harness starts.
agent:
  llm: {model: "model-{{nonce}}", connection: null}
  sandbox: {kind: local, permissions: {network: {mode: "off"}, enforcement: strict}}
steps:
  - say: Nothing knows this model.
  - refused: 422
    message: {contains: "model-{{nonce}}"}
  - request: POST /api/secrets/
    body:
      slug: "infer-{{nonce}}"
      header: {name: "infer-{{nonce}}"}
      secret:
        kind: custom_provider
        data:
          kind: custom
          provider: {url: "{{model.url}}", key: "{{model.key}}"}
          models: [{slug: "model-{{nonce}}"}]
    keep: {secret: /id, url: /data/provider/url}
    undo: DELETE /api/secrets/{{secret}}
  - say: The vault knows it now.
    may_fail: true
  - run:
      /model: {equals: "openai/model-{{nonce}}"}
      /modelConnection/endpoint/baseUrl: {equals: "{{url}}"}
