about: The policy deny refuses every built-in that no rule allows, read-only or not, with no card.
claims: [policy.deny, rules.denial_is_quiet, builtins.offered]
tags: [rules]
harnesses: [pi_core]
agent:
  runner: {permissions: {default: deny}}
  harness: {permissions: {allow: [Ls]}}
steps:
  - call: bash
    input: {command: "touch ran-$$"}
    expect: denied
  - call: write
    input: {path: ran-write, content: x}
    expect: denied
  - call: edit
    input: {path: AGENTS.md, edits: [{oldText: brief, newText: terse}]}
    expect: denied
  - call: read
    input: {path: AGENTS.md}
    expect: denied
  - call: grep
    input: {pattern: brief, path: AGENTS.md}
    expect: denied
  - call: find
    input: {pattern: "*.md"}
    expect: denied
  - call: ls                 # the control, and the proof that nothing was written
    expect: ran
    output: {contains: AGENTS.md, lacks: ran-}
