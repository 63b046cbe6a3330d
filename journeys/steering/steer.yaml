about: A message that follows Stop at once is served, in a directory that still reaches the store.
claims: [steering.after_stop]
tags: [steering, mounts, smoke]
harnesses: [pi_core]
needs: [real_api, store]
agent:
  runner: {permissions: {default: allow}}
steps:
  - call: bash
    input: {command: "echo before-{{nonce}} | tee kept.txt"}
    expect: ran
    output: {contains: "before-{{nonce}}"}
  - call: bash
    input: {command: "sleep 120"}
    expect: unfinished
  - interrupt: drop          # these two are the web app's Stop button
  - interrupt: stop
  - say: Leave that, and do not try it again.
  - call: bash
    input: {command: "sed s/^/read-/ kept.txt | tee after.txt"}
    expect: ran
    output: {contains: "read-before-{{nonce}}"}
  - stored: {file: after.txt}
    json: {/content: {equals: "read-before-{{nonce}}\n"}}
