about: A model's reasoning is streamed and stored apart from its reply, also around a call.
claims: [stream.reasoning]
tags: [sessions, smoke]
harnesses: [pi_core]
needs: [real_service, real_api]
since: v0.113.0
steps:
  - think: "thought-{{nonce}}"
  - {call: ls, expect: ran, output: {contains: AGENTS.md}}
  - reply: {contains: "done-{{nonce}}", lacks: thought-}
  - frames: {/reasoning-start: {count: 2}, /reasoning-end: {count: 2}}
  - stored: records
    json: {/records/record_type=thought/*/attributes/text: {equals: ["thought-{{nonce}}", "thought-{{nonce}}"]}}
