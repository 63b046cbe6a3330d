about: An unknown harness kind is refused as the client's mistake, and named.
claims: [harness.kinds]
tags: [refusals]
harnesses: [pi_core]
agent:
  llm: {model: absent/custom/none, provider: null, connection: {mode: agenta, slug: "absent-{{nonce}}"}}
steps:
  - say: There is no such harness.
    agent: {harness: {kind: nonesuch}}
  - refused: 4xx
    message: {contains: nonesuch}
  - say: The control is Pi, which gets as far as the connection.
    agent: {harness: {kind: pi_core}}
  - refused: 422
    message: {contains: "absent-{{nonce}}"}
