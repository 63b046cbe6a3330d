about: Old builtin entries and bare strings are accepted and ignored, so an unlisted tool runs.
claims: [legacy.ignored]
tags: [builtins]
harnesses: [pi_core]
# That all seven are offered, once each, is checked on every turn against the golden table.
agent:
  tools: [{type: builtin, name: read}, bash]
  runner: {permissions: {default: allow}}
steps:
  - call: bash               # listed
    input: {command: "touch made-{{nonce}}; echo {{nonce}}-$((6 * 7))"}
    expect: ran
    output: {contains: "{{nonce}}-42"}
  - call: ls                 # not listed
    expect: ran
    output: {contains: "made-{{nonce}}"}
