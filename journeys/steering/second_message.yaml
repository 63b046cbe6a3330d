about: A message that is sent while a turn runs is served.
claims: [steering.second_message]
tags: [steering]
harnesses: [pi_core]
needs: [real_api]
until: v0.115.0              # from then on it is refused by design
agent:
  runner: {permissions: {default: allow}}
steps:
  - call: bash
    input: {command: "sleep 120"}
    expect: unfinished
  - interrupt: drop          # as when a tab is closed, and the session is opened in another
  - say: Leave that, and do not try it again.
  - reply: {contains: "done-{{nonce}}"}
