about: A provider's failure reaches the client as one error, and the next turn works.
claims: [errors.provider, errors.data_frame]
tags: [errors, smoke]
client: both
steps:
  - model: {status: 400}
  - error: {contains: "scripted failure {{nonce}}"}
  - frames: {/data-agent-error/0/data/errorText: {contains: "scripted failure {{nonce}}"}}
  - say: The provider is back.
  - reply: {contains: "done-{{nonce}}"}
