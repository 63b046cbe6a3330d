about: A session that is new to the runner gets the earlier messages from the request.
claims: [sessions.history]
tags: [sessions]
steps:
  - say: "Remember first-{{nonce}}."
  - sent: {/messages: {contains: "first-{{nonce}}"}, /rebuilt: {equals: false}}
  - say: "Remember second-{{nonce}}."
    rebuild: true
  - sent:
      /messages: {contains: ["first-{{nonce}}", "second-{{nonce}}"]}
      /rebuilt: {equals: true}
