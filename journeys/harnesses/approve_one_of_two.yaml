about: Of two cards that are open at once, the approved call gives its result while the other waits.
claims: [approvals.parallel]
tags: [harnesses]
harnesses: [claude]          # Pi raises one card at a time
agent:
  harness: {permissions: {ask: [Bash]}}
steps:
  - call: bash               # Claude makes calls at once only if they change nothing
    input: {command: "echo first-{{nonce}}"}
    card: approve
    expect: ran
    output: {contains: "first-{{nonce}}"}
  - call: bash
    parallel: true
    input: {command: "echo second-{{nonce}}"}
    expect: asks
