about: New rules and instructions hold from the next turn of a session, and the old ones are gone.
claims: [sessions.template_change]
tags: [sessions]
client: both
harnesses: [pi_core]
agent:
  instructions: {agents_md: "old-{{nonce}}"}
  runner: {permissions: {default: allow}}
steps:
  - call: bash
    input: {command: "echo {{nonce}}-$((6 * 7))"}
    expect: ran
    output: {contains: "{{nonce}}-42"}
  - sent: {/system: {contains: "old-{{nonce}}"}}
  - say: Bash is denied now.
    agent: {harness: {permissions: {deny: [Bash]}}}
  - call: bash
    input: {command: "touch ran-$$"}
    expect: denied
  - call: ls
    expect: ran
    output: {contains: AGENTS.md, lacks: ran-}
  - say: Only the instructions have changed.
    agent: {instructions: {agents_md: "new-{{nonce}}"}}
  - sent: {/system: {contains: "new-{{nonce}}", lacks: "old-{{nonce}}"}}
