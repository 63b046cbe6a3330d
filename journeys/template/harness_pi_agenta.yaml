about: The old harness kind pi_agenta runs as Pi.
claims: [harness.pi_agenta]
tags: [template]
harnesses: [pi_core]
snapshots: false             # releases differ in which of the two names /run carries
agent:
  harness: {kind: pi_agenta, permissions: {deny: [Bash]}}
steps:
  - call: bash
    input: {command: "touch ran-$$"}
    expect: denied
  - call: ls
    expect: ran
    output: {contains: AGENTS.md, lacks: ran-}
