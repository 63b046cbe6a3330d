about: Of the rules that match a call, deny wins over ask, and ask over allow.
claims: [rules.precedence]
tags: [rules, smoke]
harnesses: [pi_core]
agent:
  runner: {permissions: {default: allow}}
  harness:
    permissions:
      allow: [Bash, Read, Ls]
      ask: [Write, Read]
      deny: [Bash, Write]
steps:
  - call: bash               # allow and deny
    input: {command: "touch ran-$$"}
    expect: denied
  - call: write              # ask and deny
    input: {path: ran-write, content: x}
    expect: denied
  - call: ls                 # allow alone
    expect: ran
    output: {contains: AGENTS.md, lacks: ran-}
  - call: read               # allow and ask
    input: {path: AGENTS.md}
    expect: asks
