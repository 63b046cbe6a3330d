about: A card that is refused through the API is settled as denied, its call never runs, and the run goes on.
claims: [approvals.outside_refuse]
tags: [approvals]
harnesses: [pi_core]
needs: [real_api, store]
agent:
  instructions: {agents_md: "Follow each message to the letter. landmark-{{nonce}}"}
steps:
  - save: mine
  - say: The card is answered elsewhere.
    revision: mine
    agent: {}
  - call: bash
    input: {command: "touch ran.txt"}
    expect: asks
  - respond: refuse
  - stored: records
    within: 90
    json:
      /records/record_type=tool_result: {some: {/attributes/denied: {equals: true}}}
      /records/record_type=done: {count: 2}
  - stored: card
    json: {/interaction/status: {equals: resolved}, /interaction/data/resolution/verdict: {equals: denied}}
  - respond: approve         # a refusal cannot be turned round
    status: 409
  - stored: {file: AGENTS.md}
    json: {/content: {contains: "landmark-{{nonce}}"}}
  - request: GET /api/mounts/{{mount}}/files?read=ran.txt
    status: 404
    stays: 3                 # a file takes a moment to reach the store
