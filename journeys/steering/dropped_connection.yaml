about: A turn goes on when its client leaves, and its result is stored.
claims: [steering.dropped]
tags: [steering]
harnesses: [pi_core]
needs: [real_api]
agent:
  runner: {permissions: {default: allow}}
steps:
  - call: bash
    input: {command: "sleep 3; echo {{nonce}}-$((6 * 7))"}
    expect: unfinished
  - interrupt: drop
  - stored: records
    json:
      /records/record_type=tool_result:
        some:
          /attributes/id: {equals: "{{call}}"}
          /attributes/output: {contains: "{{nonce}}-42"}
      /records/-1/record_type: {equals: done}
