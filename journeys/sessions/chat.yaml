about: The agent answers each of two messages in a well-formed stream that ends normally.
claims: [stream.shape, sessions.chat]
tags: [sessions]
steps:
  - say: Hello. Use no tool.
  - reply: {contains: "done-{{nonce}}"}
  - say: Hello again. Use no tool.
  - reply: {contains: "done-{{nonce}}"}
