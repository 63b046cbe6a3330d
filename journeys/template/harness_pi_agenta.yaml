about: The old harness kind pi_agenta runs as Pi.
claims: [harness.pi_agenta]
tags: [template]
harnesses: [pi_core]
agent:
  harness: {kind: pi_agenta, permissions: {deny: [Bash]}}
steps:
  - call: bash
    input: {command: "touch ran-$$"}
    expect: denied
  - call: ls
    expect: ran
    output: {contains: AGENTS.md, lacks: ran-}
