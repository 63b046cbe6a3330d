about: An approval whose run cannot start is not used up.
claims: [approvals.not_used_up]
tags: [approvals]
harnesses: [pi_core]
needs: [real_service, real_api]
until: v0.121.0              # from then on the answer is kept, and delivered again
steps:
  - connect: first
  - save: mine
  - say: The model's key goes while the card waits.
    revision: mine
    agent: {}
  - call: bash
    input: {command: "touch ran-$$"}
    expect: asks
  - request: DELETE /api/secrets/{{connection}}
  - respond: approve
  - stored: card
    within: 20
    json: {/interaction/status: {equals: pending}}
