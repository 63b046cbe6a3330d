about: A prefix rule is a plain, case-sensitive test on how the first string argument starts.
claims: [rules.prefix, rules.prefix_case, rules.precedence]
tags: [rules, smoke]
harnesses: [pi_core]
needs: [scripted_model]      # a real model may tidy a command or reorder its arguments
agent:
  runner: {permissions: {default: deny}}
  harness:
    permissions:
      allow: ["bash(echo ok:*)", Ls]
      deny: ["Bash(echo ok-not:*)"]
steps:
  - call: bash               # the number comes first, and is passed over
    input: {timeout: 30, command: "echo ok-{{nonce}}-$((6 * 7))"}
    expect: ran
    output: {contains: "ok-{{nonce}}-42"}
  - call: bash               # no word boundary, and whatever is chained on passes too
    input: {command: "echo okay-$((6 * 7)) && touch chained-{{nonce}}"}
    expect: ran
    output: {contains: okay-42}
  - call: bash               # another letter case
    input: {command: "echo OK > ran-upper"}
    expect: denied
  - call: bash               # the prefix, but not at the start
    input: {command: "touch ran-$$; echo ok"}
    expect: denied
  - call: bash               # both prefixes match
    input: {command: "echo ok-not > ran-both"}
    expect: denied
  - call: ls
    expect: ran
    output: {contains: "chained-{{nonce}}", lacks: ran-}
