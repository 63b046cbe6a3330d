about: An approval that the API takes while a worker is away is carried out, once.
claims: [faults.backlog, faults.once]
tags: [faults]
harnesses: [pi_core]
needs: [real_api, store, scripted_model]
snapshots: false
cases:
  worker_stop: {fault: stop worker, remedy: start worker}
  queues_stop: {fault: stop queues, remedy: start queues}
steps:
  - save: mine
  - deployment: "{{fault}}"
  - {say: Go., revision: mine, agent: {}}
  - call: bash
    input: {command: "echo {{nonce}}-$((6 * 7)) >> runs.txt"}
    expect: asks
  - respond: approve
  - wait: 10                 # whatever is not away acts on it
  - deployment: "{{remedy}}"
  - stored: records
    within: 120
    json: {/records/record_type=done: {count: 2}}
  - stored: {file: runs.txt}
    json: {/content: {equals: "{{nonce}}-42\n"}}
