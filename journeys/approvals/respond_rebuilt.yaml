about: A card that is approved through the API resumes a lost session from its records, under its draft.
claims: [approvals.outside_rebuilt]
tags: [approvals]
harnesses: [pi_core]
needs: [real_service]
agent: {harness: {permissions: {deny: [Bash]}}}
steps:
  - connect: first
  - save: mine
  - {say: "The saved agent denies Bash, and this draft asks.", revision: mine, agent: {harness: {permissions: {deny: []}}}}
  - {call: bash, input: {command: "echo {{nonce}}-$((6 * 7)) >> runs.txt"}, expect: asks}
  - {stored: records, json: {/records/record_type=done: {count: 1}}}
  - connect: second    # a new key ends the waiting sandbox
  - {respond: approve, body: {answer: {tool_call_id: null}}}    # the mobile app sends no id, so the API must find the call
  - {stored: records, within: 120, json: {/records/record_type=done: {count: 2}}}
  - {stored: {file: runs.txt}, json: {/content: {equals: "{{nonce}}-42\n"}}}
  - {stored: card, json: {/interaction/status: {equals: resolved}, /interaction/data/resolution/verdict: {equals: approved}}}
  - stored: turns      # the control: it really was rebuilt
    keep: {sandbox: /turns/0/sandbox_id}
    json: {"/turns/sandbox_id={{sandbox}}": {count: 1}, /turns/1/sandbox_id: {count: {at_least: 1}}}
