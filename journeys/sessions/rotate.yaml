about: A key that changes in the vault is the one that the session's next turn uses.
claims: [sessions.rotate, llm.custom_connection]
tags: [sessions, credentials]
harnesses: [pi_core]
# The scripted model reports the label that follows its key.
steps:
  - connect: "first-{{nonce}}"
  - say: The key is the first one.
  - sent: {/key: {equals: "first-{{nonce}}"}}
  - connect: "second-{{nonce}}"
  - say: The key has changed.
  - sent: {/key: {equals: "second-{{nonce}}"}}
