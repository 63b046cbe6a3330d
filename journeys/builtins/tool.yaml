about: The agent runs a shell command, and the next command finds what it left.
claims: [builtins.shell, policy.allow]
tags: [builtins]
harnesses: [pi_core, claude]
agent:
  runner: {permissions: {default: allow}}
steps:
  - call: bash               # the sum shows that a shell ran, not that the input was echoed
    input: {command: "echo {{nonce}}-$((6 * 7)) | tee sum.txt"}
    expect: ran
    output: {contains: "{{nonce}}-42"}
  - call: bash
    input: {command: "sed s/^/kept-/ sum.txt"}
    expect: ran
    output: {contains: "kept-{{nonce}}-42"}
