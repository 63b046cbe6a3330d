about: Large instructions and a large message reach the model whole, and a flood of output does not.
claims: [limits.message, limits.shell_output]
tags: [limits]
harnesses: [pi_core]
needs: [real_service, real_api]
agent:
  instructions: {agents_md: "{{é*70000}} rules-{{nonce}}"}
  runner: {permissions: {default: allow}}
steps:
  - say: "start-{{nonce}} {{é*70000}} end-{{nonce}}"
  - call: write
    input: {path: large.txt, content: "{{é*10000}}"}
    expect: ran
    output: {contains: large.txt}
  - call: bash
    input: {command: "echo head-$((6 * 7)); seq 100000; echo size-$(wc -c < large.txt)-{{nonce}}"}
    expect: ran
    output: {contains: "size-20000-{{nonce}}"}
    told: {contains: "size-20000-{{nonce}}", lacks: head-42}
  - sent:
      /system: {contains: "rules-{{nonce}}"}
      /messages: {contains: ["start-{{nonce}}", "end-{{nonce}}"]}
