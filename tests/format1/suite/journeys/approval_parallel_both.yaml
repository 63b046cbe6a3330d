about: A call that is approved while another still waits runs once, and its result is not lost.
claims: [approvals.parallel, approvals.interim]
harnesses: [pi_core]
steps:
  - call: bash
    input: {command: "echo x >> a.txt; echo a-$(grep -c x a.txt)-{{nonce}}"}
    card: approve
    expect: ran
    output: {contains: "a-1-{{nonce}}"}
  - call: bash
    parallel: true
    input: {command: "echo x >> b.txt; echo b-$(grep -c x b.txt)-{{nonce}}"}
    card: approve
    expect: ran
    output: {contains: "b-1-{{nonce}}"}
  - call: bash
    input: {command: "touch third-{{nonce}}"}
    expect: asks
