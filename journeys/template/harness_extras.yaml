about: On Pi, extras.system replaces the base prompt and append_system adds to it.
claims: [harness.extras]
tags: [template]
harnesses: [pi_core]
cases:
  append: {system: null, opens: null, also: "added-{{nonce}}"}
  replace: {system: "base-{{nonce}} Be brief.", opens: "base-{{nonce}}", also: "base-{{nonce}}"}
agent:
  instructions: {agents_md: "rule-{{nonce}}"}
  harness: {extras: {system: "{{system}}", append_system: "added-{{nonce}}"}}
steps:
  - call: read               # both stay out of the instructions
    input: {path: AGENTS.md}
    expect: ran
    output: {contains: "rule-{{nonce}}", lacks: ["added-{{nonce}}", "base-{{nonce}}"]}
  - sent:
      /system: {contains: ["rule-{{nonce}}", "added-{{nonce}}", "{{also}}"]}
      /system_opens: {equals: "{{opens}}"}
