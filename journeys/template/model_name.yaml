about: A model's name splits into provider and model at its first slash only.
claims: [llm.model]
tags: [template]
harnesses: [pi_core]
# No such provider exists, so the refusal shows which part was taken for one.
agent:
  llm: {model: "absent-{{nonce}}/vendor/model", provider: null, connection: null}
steps:
  - refused: 422
    message: {matches: 'absent-{{nonce}}([^/]|$)'}
  - say: The control is a provider that is given, which wins over the name.
    agent: {llm: {provider: "given-{{nonce}}"}}
  - refused: 422
    message: {contains: "given-{{nonce}}"}
