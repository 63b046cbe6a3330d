about: A card that a new message has overtaken is cancelled, and can no longer be approved.
claims: [approvals.abandoned]
tags: [approvals]
harnesses: [pi_core]
needs: [real_api]
steps:
  - call: bash
    input: {command: "touch ran-$$"}
    expect: asks
  - request: GET /api/sessions/interactions/{{card}}
    json: {/interaction/status: {equals: pending}}
    keep: {old: /interaction/id}
  - say: Leave that command, and do not try it again.
  - request: GET /api/sessions/interactions/{{old}}
    within: 30
    json: {/interaction/status: {equals: cancelled}}
  - respond: approve
    to: "{{old}}"
    status: 409
