about: A card that is approved through the API carries the run on, and takes no other answer.
claims: [approvals.outside]
tags: [approvals, smoke]
harnesses: [pi_core]
steps:
  - save: mine               # the API resumes only a run that names its agent
  - {say: Go., revision: mine, agent: {}}
  - call: bash
    input: {command: "echo {{nonce}}-$((6 * 7))"}
    expect: asks
  - respond: approve
    to: "{{card}}"           # so the decision goes alone, with no id of its call or its turn
  - respond: refuse
    to: "{{card}}"
    status: 409
  - stored: records
    json:
      /records/record_type=tool_result: {count: 1, text: {contains: "{{nonce}}-42"}}
      /records/record_type=done: {count: 2}
