about: Six built-ins do their work, and none asks under the policy allow. `builtin_find` has the seventh.
claims: [builtins.work, builtins.offered, policy.allow]
tags: [builtins]
harnesses: [pi_core]
agent:
  runner: {permissions: {default: allow}}
steps:
  - call: write
    input: {path: "work/{{nonce}}.txt", content: "first line\ndraft-{{nonce}}\n"}
    expect: ran
    output: {contains: "work/{{nonce}}.txt"}
  - call: edit
    input: {path: "work/{{nonce}}.txt", edits: [{oldText: draft, newText: final}]}
    expect: ran
    output: {contains: "work/{{nonce}}.txt"}
  - call: read
    input: {path: "work/{{nonce}}.txt"}
    expect: ran
    output: {contains: "first line\nfinal-{{nonce}}", lacks: draft}
  - call: bash
    input: {command: "tr a-z A-Z < work/{{nonce}}.txt | tee work/upper.log"}
    expect: ran
    output: {contains: "FIRST LINE\nFINAL-"}
  - call: grep
    input: {pattern: "FIN.L", path: work/upper.log}
    expect: ran
    output: {contains: FINAL-, lacks: FIRST}
  - call: ls
    input: {path: work}
    expect: ran
    output: {contains: ["{{nonce}}.txt", upper.log], lacks: AGENTS.md}
  - call: read
    input: {path: work/upper.log, offset: 2}
    expect: ran
    output: {contains: FINAL-, lacks: FIRST}
