about: Conversations that run at once see neither each other's files nor each other's messages.
claims: [sessions.isolation]
harnesses: [pi_core, claude]
conversations: 3
agent:
  runner: {permissions: {default: allow}}
# Any other conversation's nonce in a stream fails the trial, also in the scripted model's reports.
steps:
  - call: bash               # the pause lets the conversations overlap
    input: {command: "touch own-{{nonce}}; sleep 1; ls; echo count-$(ls | grep -c ^own-)-end"}
    expect: ran
    output: {contains: ["own-{{nonce}}", count-1-end]}
