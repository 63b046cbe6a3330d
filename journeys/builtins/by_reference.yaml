about: An agent saved with no tools and invoked by reference has its built-ins and its saved rules.
claims: [revisions.by_reference, builtins.offered]
tags: [builtins, revisions, smoke]
harnesses: [pi_core]
agent:
  tools: []
  runner: {permissions: {default: allow}}
  harness: {permissions: {deny: [Bash]}}
# The default agent would ask for both write and bash.
steps:
  - save: saved
  - say: This turn sends no template.
    revision: saved
  - call: write
    input: {path: "before-{{nonce}}", content: x}
    expect: ran
    output: {contains: "before-{{nonce}}"}
  - call: bash
    input: {command: "touch ran-$$"}
    expect: denied
  - call: ls
    expect: ran
    output: {contains: "before-{{nonce}}", lacks: ran-}
