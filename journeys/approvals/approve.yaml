about: An approved call runs exactly once, and the approval does not cover the next call.
claims: [approvals.approve, approvals.once, policy.ask]
tags: [approvals]
harnesses: [pi_core, claude]
agent:
  runner: {permissions: {default: ask}}
steps:
  - call: bash               # each run adds a line, so an early or second run would count 2
    input: {command: "echo x >> runs.txt; echo runs-$(grep -c x runs.txt)-{{nonce}}"}
    card: approve
    expect: ran
    output: {contains: "runs-1-{{nonce}}"}
  - call: bash
    input: {command: "touch second-{{nonce}}"}
    expect: asks
