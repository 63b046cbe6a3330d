about: Built-in tools and rules work on each mix of old and new parts that a roll goes through.
claims: [upgrades.mixes]
tags: [upgrades]
harnesses: [pi_core]
needs: [scripted_model]
snapshots: false
# The promises of builtin_grep, legacy-config, rule_allow, rule_case and rule_deny.
cases:                       # the last part that is new
  api: {part: api}
  queues: {part: queues}
  services: {part: services}
agent:
  tools: []
  harness: {permissions: {allow: [WRITE], deny: [bash]}}
steps:
  - deployment: upgrade {{part}}
  - call: write
    input: {path: notes.txt, content: "hay\nneedle-{{nonce}}\n"}
    expect: ran
    output: {contains: notes.txt}
  - call: grep
    input: {pattern: needle, path: notes.txt}
    expect: ran
    output: {contains: "needle-{{nonce}}", lacks: hay}
  - call: bash
    input: {command: "touch ran-$$"}
    expect: denied
  - call: ls
    expect: ran
    output: {contains: notes.txt, lacks: ran-}
  - say: Now with a legacy template, and a policy that asks.
    agent:
      tools: [{type: builtin, name: read}]
      runner: {permissions: {default: ask}}
      harness: {permissions: {allow: [Bash], deny: []}}
  - call: bash
    input: {command: "echo {{nonce}}-$((6 * 7))"}
    expect: ran
    output: {contains: "{{nonce}}-42"}
  - call: ls
    expect: asks
  - wait: 10                 # the roll may stop the worker next, which loses whatever it has just read
