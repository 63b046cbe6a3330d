about: Pi ignores default_mode, so bypassPermissions does not get a call past the policy.
claims: [harness.default_mode]
tags: [rules]
harnesses: [pi_core]
agent:
  harness: {permissions: {default_mode: bypassPermissions}}
steps:
  - call: ls                 # the control: the policy is allow_reads
    expect: ran
    output: {contains: AGENTS.md}
  - call: bash
    input: {command: "touch ran-$$"}
    expect: asks
