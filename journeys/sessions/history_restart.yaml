about: The model is still sent the earlier messages after a change that restarts the harness.
claims: [sessions.history_restart]
tags: [sessions]
client: both
harnesses: [pi_core]
steps:
  - say: "Remember first-{{nonce}}."
  - sent: {/messages: {contains: "first-{{nonce}}"}}
  - say: "Remember second-{{nonce}}."
    agent: {harness: {extras: {append_system: "added-{{nonce}}"}}}
  - sent:
      /system: {contains: "added-{{nonce}}"}
      /messages: {contains: ["first-{{nonce}}", "second-{{nonce}}"]}
