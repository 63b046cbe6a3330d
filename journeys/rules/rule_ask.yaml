about: An ask rule raises a card for a read-only tool although the policy allows everything.
claims: [rules.ask]
tags: [rules]
harnesses: [pi_core]
agent:
  runner: {permissions: {default: allow}}
  harness: {permissions: {ask: [Read]}}
steps:
  - call: bash               # the control: a tool with no rule runs
    input: {command: "echo {{nonce}}-$((6 * 7)) | tee sum.txt"}
    expect: ran
    output: {contains: "{{nonce}}-42"}
  - call: read
    input: {path: sum.txt}
    expect: asks
