about: A provider's failure after a tool call reaches the client as one error.
claims: [errors.provider_after_tool]
tags: [errors]
harnesses: [pi_core]
steps:
  - call: ls                 # the control: the provider answered until now
    expect: ran
    output: {contains: AGENTS.md}
  - model: {status: 400}
  - error: {contains: "scripted failure {{nonce}}"}
