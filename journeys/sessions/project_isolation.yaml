about: The same session id in another project is another session, with none of the first one's messages.
claims: [sessions.isolation]
tags: [sessions]
harnesses: [pi_core]
needs: [store]
snapshots: false             # while the two projects share the session, which of them it shows varies
steps:
  - say: "first-{{nonce}}"
  - {say: "second-{{nonce}}", key: second_project}
  - sent: {/messages: {contains: "second-{{nonce}}", lacks: "first-{{nonce}}"}}
