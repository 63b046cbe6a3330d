about: New rules and instructions hold from the next turn of a session, and the old ones are gone.
claims: [sessions.template_change]
tags: [sessions]
client: both
harnesses: [pi_core]
agent:
  instructions: {agents_md: "old-{{nonce}}"}
  runner: {permissions: {default: allow}}
steps:
  - say: "Repeat the word in your instructions that ends in {{nonce}}."
  - call: bash
    input: {command: "echo {{nonce}}-$((6 * 7))"}
    expect: ran
    output: {contains: "{{nonce}}-42"}
  - sent: {/system: {contains: "old-{{nonce}}"}}
    or_reply: {contains: "old-{{nonce}}"}
  - say: Bash is denied now.
    agent: {harness: {permissions: {deny: [Bash]}}}
  - call: bash
    input: {command: "touch ran-$$"}
    expect: denied
  - call: ls
    expect: ran
    output: {contains: AGENTS.md, lacks: ran-}
  - say: "Only the instructions have changed. Repeat the word in your instructions that ends in {{nonce}}."
    agent: {instructions: {agents_md: "new-{{nonce}}"}}
  - sent: {/system: {contains: "new-{{nonce}}", lacks: "old-{{nonce}}"}}
    or_reply: {contains: "new-{{nonce}}"}
