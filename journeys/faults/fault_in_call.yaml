about: A turn whose call meets a fault ends with a result or an error, and the call does not run twice.
claims: [faults.ends, faults.once, faults.served]
tags: [faults]
harnesses: [pi_core]
needs: [real_api, store, scripted_model]
snapshots: false
cases:
  # The change rebuilds the session, which would else be warm or not by how long the part takes to start.
  api_stop: {fault: stop api, remedy: start api, settle: null, change: &rebuilds {harness: {extras: {append_system: Go on.}}}}
  services_kill: {fault: kill services, remedy: start services, settle: 20, change: null}    # the runner goes on with the turn
  runner_kill: {fault: kill runner, remedy: start runner, settle: owner_ttl, change: null}
  runner_stop: {fault: stop runner, remedy: start runner, settle: owner_ttl, change: null}
  worker_stop: {fault: stop worker, remedy: start worker, settle: null, change: null}
  queues_stop: {fault: stop queues, remedy: start queues, settle: null, change: null}
  redis_kill: {fault: kill redis, remedy: start redis, settle: null, change: *rebuilds}
  store_stop: {fault: stop store, remedy: start store, settle: null, change: null}
agent:
  runner: {permissions: {default: allow}}
steps:
  - call: write
    input: {path: runs.txt, content: "before\n"}
    expect: ran
    output: {contains: runs.txt}
  - stored: {file: runs.txt}
    json: {/content: {contains: before}}
  - say: The fault comes during this call.
  - call: bash
    input: {command: "echo during >> runs.txt; sleep 20"}
    expect: unfinished
  - {wait: 5, meanwhile: true}    # the runner holds a call's record back for 3 s
  - {deployment: "{{fault}}", meanwhile: true}
  - {deployment: "{{remedy}}", settle: "{{settle}}"}    # only once the stream has ended
  - stored: {file: runs.txt}
    json: {/content: &once {matches: '^before\s*(during\s*)?$'}}
  - say: Leave that command, and do not try it again.
    agent: "{{change}}"
  - call: read
    input: {path: runs.txt}
    expect: ran
    output: *once
