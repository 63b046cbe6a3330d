about: A card of the old release is answered on the new one, and its call runs only if it is approved.
claims: [upgrades.cards]
tags: [upgrades]
harnesses: [pi_core]
needs: [real_api, store, scripted_model]
snapshots: false
cases:
  approved: {answer: approve, outcome: ran, left: {contains: ran-}}
  refused: {answer: refuse, outcome: denied, left: {contains: AGENTS.md, lacks: ran-}}
steps:
  - call: bash
    input: {command: "touch ran-$$"}
    card: "{{answer}}"
    expect: "{{outcome}}"
  - {deployment: upgrade, settle: owner_ttl, before_answer: true}
  - call: ls
    expect: ran
    output: "{{left}}"
