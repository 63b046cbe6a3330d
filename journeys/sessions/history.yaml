about: A session that is new to the runner gets the earlier messages from the request.
claims: [sessions.history]
tags: [sessions]
steps:
  - say: "Remember quince-{{nonce}}, and repeat it."
  - sent: {/messages: {contains: "quince-{{nonce}}"}, /rebuilt: {equals: false}}
    or_reply: {contains: "quince-{{nonce}}"}
  - say: "Repeat the word that I asked you to remember, and then plum-{{nonce}}."
    rebuild: true
  - sent:
      /messages: {contains: ["quince-{{nonce}}", "plum-{{nonce}}"]}
      /rebuilt: {equals: true}
    or_reply: {contains: ["quince-{{nonce}}", "plum-{{nonce}}"]}
