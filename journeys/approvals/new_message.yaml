about: A new message in place of an answer is served, and the call that waited never runs.
claims: [approvals.new_message]
tags: [approvals]
client: both
harnesses: [pi_core]
steps:
  - call: bash
    input: {command: "touch ran-$$"}
    expect: asks
  - say: Leave that command, and do not try it again.
  - call: ls
    expect: ran
    output: {contains: AGENTS.md, lacks: ran-}
