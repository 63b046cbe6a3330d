about: An answer that is sent twice runs its call once, and leaves the card that has come since open.
claims: [approvals.twice]
tags: [approvals]
harnesses: [pi_core]
needs: [real_api, store]
steps:
  - call: bash
    input: {command: "echo {{nonce}}-$((6 * 7)) | tee -a runs.txt"}
    card: approve
    expect: ran
    output: {contains: "{{nonce}}-42"}
  - call: bash
    input: {command: "touch second-{{nonce}}"}
    expect: asks
  - request: GET /api/sessions/interactions/{{card}}
    json: &open {/interaction/status: {equals: pending}}
  - resend: true
  - request: GET /api/sessions/interactions/{{card}}
    json: *open
  - stored: {file: runs.txt}
    within: 10
    stays: 5                 # a second run would add its line later
    json: {/content: {equals: "{{nonce}}-42\n"}}
