about: An approval is for one call, so the same call made again raises a card of its own.
claims: [approvals.twice]
tags: [approvals]
harnesses: [pi_core]
needs: [real_api, scripted_model, store]
steps:
  - call: bash
    input: &input {command: "echo x >> runs.txt; echo runs-$(grep -c x runs.txt)"}
    card: approve
    expect: ran
    output: {contains: runs-1}
  - call: bash
    input: *input
    expect: asks
