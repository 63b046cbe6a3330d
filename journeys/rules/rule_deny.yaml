about: A deny rule refuses Bash although the policy allows everything.
claims: [rules.deny, rules.denial_is_quiet, builtins.offered]
tags: [rules, smoke]
harnesses: [pi_core]
agent:
  runner: {permissions: {default: allow}}
  harness: {permissions: {deny: [Bash]}}
steps:
  - call: write              # the control: other tools run
    input: {path: "before-{{nonce}}", content: x}
    expect: ran
    output: {contains: "before-{{nonce}}"}
  - call: bash               # only a shell can turn $$ into a file's name
    input: {command: "touch ran-$$"}
    expect: denied
  - call: ls                 # the same directory, and the shell left nothing in it
    expect: ran
    output: {contains: "before-{{nonce}}", lacks: ran-}
