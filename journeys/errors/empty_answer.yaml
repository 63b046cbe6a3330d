about: A model's empty answer reaches the client as one error, and the next turn works.
claims: [errors.empty_answer]
tags: [errors]
steps:
  - model: empty
  - error: {matches: '\w{3}'}
  - say: The model answers again.
  - reply: {contains: "done-{{nonce}}"}
