about: A card that is open at a fault can be approved afterwards, and its call runs once.
claims: [faults.card, faults.once]
tags: [faults]
harnesses: [pi_core]
needs: [real_api, store, scripted_model]
snapshots: false
cases:
  api_stop: {fault: stop api, remedy: start api, settle: null}
  services_kill: {fault: kill services, remedy: start services, settle: null}
  runner_kill: {fault: kill runner, remedy: start runner, settle: owner_ttl}
  runner_stop: {fault: stop runner, remedy: start runner, settle: owner_ttl}
  worker_stop: {fault: stop worker, remedy: start worker, settle: null}
  queues_stop: {fault: stop queues, remedy: start queues, settle: null}
  redis_kill: {fault: kill redis, remedy: start redis, settle: null}
  store_stop: {fault: stop store, remedy: start store, settle: null}
steps:
  - call: bash
    input: {command: "echo x >> runs.txt; echo runs-$(grep -c x runs.txt)-{{nonce}}"}
    card: approve
    expect: ran
    output: {contains: "runs-1-{{nonce}}"}
  - {deployment: "{{fault}}", before_answer: true}
  - {deployment: "{{remedy}}", settle: "{{settle}}", before_answer: true}
