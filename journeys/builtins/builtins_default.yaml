about: With no policy and no rules, bash, edit and write ask, and read, grep, find and ls run.
claims: [policy.allow_reads, policy.default, approvals.refuse]
tags: [builtins, smoke]
harnesses: [pi_core]
agent:
  instructions: {agents_md: "Follow each message to the letter.\nintact-{{nonce}}\n"}
steps:
  - call: bash
    input: {command: "touch ran-$$.md"}
    card: refuse
    expect: denied
  - call: write
    input: {path: ran-write.md, content: x}
    card: refuse
    expect: denied
  - call: edit
    input: {path: AGENTS.md, edits: [{oldText: intact, newText: edited}]}
    card: refuse
    expect: denied
  - call: read
    input: {path: AGENTS.md}
    expect: ran
    output: {contains: "intact-{{nonce}}", lacks: "edited-{{nonce}}"}
  - call: grep
    input: {pattern: "intact-nx", path: AGENTS.md}
    expect: ran
    output: {contains: "intact-{{nonce}}"}
  - call: find               # with it the turn calls all seven, which shows the golden table on a real model too
    input: {pattern: AGENTS.md}
    expect: allowed
  - call: ls
    expect: ran
    output: {contains: AGENTS.md, lacks: ran-}
  - call: read
    input: {path: ran-write.md}
    expect: failed
    output: {contains: ran-write.md}
