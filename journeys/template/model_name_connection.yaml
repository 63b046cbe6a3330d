about: A model's name also splits at its first slash when the template chooses a connection.
claims: [llm.model]
tags: [template]
harnesses: [pi_core]
# A local sandbox cannot cut the network, so the runner stops before the harness starts.
agent:
  llm: {model: "openrouter/openai/{{nonce}}", provider: null, connection: {mode: self_managed, slug: null}}
  sandbox: {kind: local, permissions: {network: {mode: "off"}, enforcement: strict}}
steps:
  - say: Only the payload matters.
    may_fail: true
  - run:
      /model: {equals: "openrouter/openai/{{nonce}}"}
      /modelConnection/provider: {equals: openrouter}
      /modelConnection/credentialMode: {equals: runtime_provided}
