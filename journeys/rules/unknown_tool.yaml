about: A call of a tool that does not exist fails with no card, and the turn goes on.
claims: [tools.unknown]
tags: [rules]
harnesses: [pi_core]
needs: [scripted_model]      # a real model calls only what it is offered
agent:
  harness: {permissions: {allow: [allowed_ghost], ask: [gated_ghost]}}
steps:
  - call: allowed_ghost
    expect: failed
    output: {contains: allowed_ghost}
  - call: gated_ghost
    expect: failed
    output: {contains: gated_ghost}
  - call: ls
    expect: ran
    output: {contains: AGENTS.md}
