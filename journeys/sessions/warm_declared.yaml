about: A deployment that declares warm sessions serves a second turn without rebuilding the session.
claims: [sessions.warm]
tags: [sessions]
harnesses: [pi_core]
needs: [warm_sessions]
steps:
  - say: "Remember first-{{nonce}}."
  - say: This is the same session.
  - sent: {/rebuilt: {equals: false}, /messages: {contains: "first-{{nonce}}"}}
