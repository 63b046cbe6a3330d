about: The model is told which call was refused, and gets the output of one that ran.
claims: [approvals.told]
tags: [approvals]
harnesses: [pi_core]
needs: [real_api]
since: v0.110.0
agent: {harness: {permissions: {deny: [Bash]}}}
steps:
  - call: bash
    input: {command: "echo {{nonce}}-$((6 * 7))"}
    expect: denied
    told: {contains: bash, lacks: "{{nonce}}-42"}
  - {call: ls, expect: ran, output: {contains: AGENTS.md}, told: {contains: AGENTS.md}}
