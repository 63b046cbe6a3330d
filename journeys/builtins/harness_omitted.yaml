about: A harness section that is missing, empty or without a kind means Pi, with its built-ins.
claims: [harness.default]
tags: [builtins]
harnesses: [pi_core]
agent:
  harness: null
  instructions: {agents_md: "Follow each message to the letter.\nneedle-{{nonce}}\n"}
steps:
  - say: There is no harness section.
  - call: grep
    input: {pattern: needle-nx, path: AGENTS.md}
    expect: ran
    output: {contains: "needle-{{nonce}}"}
  - say: The section is empty.
    agent: {harness: {}}
  - call: read
    input: {path: AGENTS.md}
    expect: ran
    output: {contains: "needle-{{nonce}}"}
  - say: The section has rules and no kind.
    agent: {harness: {permissions: {deny: [Bash]}}}
  - call: bash               # the policy would ask, so the section was read
    input: {command: "touch ran-$$"}
    expect: denied
  - call: ls
    expect: ran
    output: {contains: AGENTS.md, lacks: ran-}
