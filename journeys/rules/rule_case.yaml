about: A rule names a built-in in any letter case, so bash and BASH act as Bash.
claims: [rules.case]
tags: [rules]
harnesses: [pi_core]
# Each spelling is tried on a tool of its own, so one conversation holds all four. Nothing asks,
# so a spelling that is missed cannot stop the others.
cases: {allow_lower: {}, allow_upper: {}, deny_lower: {}, deny_upper: {}}
agent:
  runner: {permissions: {default: deny}}
  harness:
    permissions:
      allow: [bash, WRITE, Read, Grep, Ls]
      deny: [read, GREP]
steps:
  - call: bash
    case: allow_lower
    input: {command: "echo {{nonce}}-$((6 * 7))"}
    expect: ran
    output: {contains: "{{nonce}}-42"}
  - call: write
    case: allow_upper
    input: {path: "made-{{nonce}}", content: x}
    expect: ran
    output: {contains: "made-{{nonce}}"}
  - call: read               # if the deny rule is missed, Read allows it
    case: deny_lower
    input: {path: AGENTS.md}
    expect: denied
  - call: grep
    case: deny_upper
    input: {pattern: e, path: AGENTS.md}
    expect: denied
  - call: ls                 # the controls: what only an allow rule names runs,
    expect: ran
    output: {contains: AGENTS.md}
  - call: find               # and what no rule names does not
    input: {pattern: "*.md"}
    expect: denied
