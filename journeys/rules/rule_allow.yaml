about: An allow rule lets Bash run with no card, while a tool with no rule still asks.
claims: [rules.allow, policy.ask]
tags: [rules]
harnesses: [pi_core]
agent:
  runner: {permissions: {default: ask}}
  harness: {permissions: {allow: [Bash]}}
steps:
  - call: bash               # the sum shows that a shell ran, not that the input was echoed
    input: {command: "echo {{nonce}}-$((6 * 7))"}
    expect: ran
    output: {contains: "{{nonce}}-42"}
  - call: ls                 # the control: the policy still holds
    expect: asks
