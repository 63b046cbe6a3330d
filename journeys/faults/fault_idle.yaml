about: A session that is idle at a fault keeps its history and its files, and its refused call stays unrun.
claims: [faults.kept, faults.served, faults.grace]
tags: [faults]
harnesses: [pi_core]
needs: [real_api, store, scripted_model]
snapshots: false
client: web                  # so that only Agenta holds the history
cases:
  api_stop: {fault: stop api, remedy: start api, settle: null}
  services_kill: {fault: kill services, remedy: start services, settle: null}
  runner_kill: {fault: kill runner, remedy: start runner, settle: owner_ttl}
  runner_stop: {fault: stop runner, remedy: start runner, settle: owner_ttl}
  worker_stop: {fault: stop worker, remedy: start worker, settle: null}
  queues_stop: {fault: stop queues, remedy: start queues, settle: null}
  redis_kill: {fault: kill redis, remedy: start redis, settle: null}
  store_stop: {fault: stop store, remedy: start store, settle: null}
agent:
  harness: {permissions: {allow: [Write]}}
steps:
  - say: "Remember first-{{nonce}}."
  - call: bash
    input: {command: "touch ran-$$"}
    card: refuse
    expect: denied
  - call: write
    input: {path: kept.txt, content: "kept-{{nonce}}"}
    expect: ran
    output: {contains: kept.txt}
  - stored: {file: kept.txt}
    json: {/content: {equals: "kept-{{nonce}}"}}
  - deployment: "{{fault}}"
  - {deployment: "{{remedy}}", settle: "{{settle}}"}
  - say: The part is back.
  - call: read
    input: {path: kept.txt}
    expect: ran
    output: {contains: "kept-{{nonce}}"}
  - call: ls
    expect: ran
    output: {contains: kept.txt, lacks: ran-}
  - sent: {/messages: {contains: "first-{{nonce}}"}}
