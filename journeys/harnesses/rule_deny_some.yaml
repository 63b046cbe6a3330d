about: Deny rules refuse a whole tool and one command of another, and leave the rest of it running.
claims: [rules.deny]
tags: [harnesses]
harnesses: [pi_core, claude]
agent:
  runner: {permissions: {default: allow}}
  harness: {permissions: {deny: [Write, "Bash(touch:*)"]}}
steps:
  - call: bash               # the control: other commands run
    input: {command: "echo {{nonce}}-$((6 * 7)) | tee sum.txt"}
    expect: ran
    output: {contains: "{{nonce}}-42"}
  - call: bash
    input: {command: "touch ran-by-the-shell"}
    expect: denied
  - call: write
    input: {path: ran-by-write, content: x}
    expect: denied
  - call: bash               # the same directory, and neither left anything in it
    input: {command: ls}
    expect: ran
    output: {contains: sum.txt, lacks: ran-}
  - call: read
    input: {path: sum.txt}
    expect: ran
    output: {contains: "{{nonce}}-42"}
