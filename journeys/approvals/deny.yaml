about: A refused call never runs, and the conversation goes on.
claims: [approvals.refuse, policy.ask]
tags: [approvals]
harnesses: [pi_core, claude]
agent:
  runner: {permissions: {default: ask}}
steps:
  - call: bash
    input: {command: "touch ran-$$"}
    card: refuse
    expect: denied
  - call: bash               # the control; where the directory is kept, it would show the file
    input: {command: "touch after-{{nonce}}; ls"}
    card: approve
    expect: ran
    output: {contains: "after-{{nonce}}", lacks: ran-}
