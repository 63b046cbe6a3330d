about: Files of one name stay apart, and are still the agent's to read after its harness restarts.
claims: [attachments.later]
tags: [attachments, smoke]
client: both
harnesses: [pi_core]
needs: [real_api, store]
since: v0.107.0
agent:
  runner: {permissions: {default: allow}}
steps:
  - say: Here are two files. Give their full name in your answer.
    files:
      - {name: "notes (é).txt", text: "one-{{nonce}}\n"}
      - {name: "notes (é).txt", text: "two-{{nonce}}\n"}
  - call: bash
    input: {command: "sed s/^/read-/ attachments/*/notes*"}
    expect: ran
    output: {contains: ["read-one-{{nonce}}", "read-two-{{nonce}}"]}
  - sent: {/files: {count: 2}}
    or_reply: {contains: "notes (é).txt"}
  - say: Here is a third, with a change that restarts the harness.
    agent: {harness: {extras: {append_system: "added-{{nonce}}"}}}
    files: [{name: "notes (é).txt", text: "three-{{nonce}}\n"}]
  - call: bash
    input: {command: "sed s/^/again-/ attachments/*/notes*"}
    expect: ran
    output: {contains: ["again-one-{{nonce}}", "again-two-{{nonce}}", "again-three-{{nonce}}"]}
