about: An allow rule that comes with an approval ends the cards, and they return once it is gone.
claims: [approvals.always_allow, sessions.template_change]
harnesses: [pi_core]
agent:
  harness: {permissions: {ask: [Bash]}}
steps:
  - call: bash
    input: {command: "echo first-{{nonce}}-$((6 * 7))"}
    card: approve
    agent: {harness: {permissions: {allow: [Bash], ask: []}}}
    expect: ran
    output: {contains: "first-{{nonce}}-42"}
  - say: The rule is in the template now.
  - call: bash
    input: {command: "echo second-{{nonce}}-$((6 * 7))"}
    expect: ran
    output: {contains: "second-{{nonce}}-42"}
  - say: The rule is gone again.
    agent: {harness: {permissions: {allow: []}}}
  - call: bash
    input: {command: "echo third-{{nonce}}"}
    expect: asks
