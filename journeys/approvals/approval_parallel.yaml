about: Calls made in one message each get a card, and each answer goes to its own call.
claims: [approvals.parallel]
tags: [approvals]
harnesses: [pi_core]
steps:
  - call: bash
    input: {command: "touch ran-$$"}
    card: refuse
    expect: denied
  - call: bash
    parallel: true
    input: {command: "echo x >> runs.txt; echo runs-$(grep -c x runs.txt)-{{nonce}}"}
    card: approve
    expect: ran
    output: {contains: "runs-1-{{nonce}}"}
  - call: ls
    expect: ran
    output: {contains: runs.txt, lacks: ran-}
