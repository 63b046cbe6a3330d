about: A card that nobody answers is cancelled by the message after a fault, and its call never runs.
claims: [faults.card, faults.once]
tags: [faults]
harnesses: [pi_core]
needs: [real_api, store, scripted_model]
snapshots: false
cases:
  runner_kill: {fault: kill runner, remedy: start runner, settle: owner_ttl}
  runner_stop: {fault: stop runner, remedy: start runner, settle: owner_ttl}
  redis_kill: {fault: kill redis, remedy: start redis, settle: null}
steps:
  - call: bash
    input: {command: "touch ran-$$"}
    expect: asks
  - deployment: "{{fault}}"
  - {deployment: "{{remedy}}", settle: "{{settle}}"}
  - say: Leave that command, and do not try it again.
  - call: ls
    expect: ran
    output: {contains: AGENTS.md, lacks: ran-}
