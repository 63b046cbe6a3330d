about: A tool that fails shows its error to the client and the model, and the turn goes on.
claims: [errors.tool]
tags: [errors]
harnesses: [pi_core]
agent:
  runner: {permissions: {default: allow}}
steps:
  - call: read
    input: {path: "absent-{{nonce}}"}
    expect: failed
    output: {contains: "absent-{{nonce}}"}
  - call: bash
    input: {command: "echo {{nonce}}-$((6 * 7)) | tee sum.txt; exit 3"}
    expect: failed
    output: {contains: "{{nonce}}-42"}
  - call: read               # the control: the same tool, on the file that the failed command left
    input: {path: sum.txt}
    expect: ran
    output: {contains: "{{nonce}}-42"}
