about: Stop, while a session waits at a card, cancels that card.
claims: [steering.stop]
tags: [steering]
harnesses: [pi_core]
steps:
  - call: bash
    input: {command: "touch ran-$$"}
    expect: asks
  - interrupt: stop
  - stored: card
    within: 10
    json: {/interaction/status: {equals: cancelled}}
