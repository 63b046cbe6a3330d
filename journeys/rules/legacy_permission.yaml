about: The permission on an old builtin entry is ignored, whether it would deny or allow.
claims: [legacy.permission]
tags: [rules]
harnesses: [pi_core]
agent:
  tools:
    - {type: builtin, name: ls, permission: deny}
    - {type: builtin, name: bash, permission: allow}
steps:
  - call: ls
    expect: ran
    output: {contains: AGENTS.md}
  - call: bash
    input: {command: "touch ran-$$"}
    expect: asks
