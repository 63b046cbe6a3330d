about: A session outlives its runner, and the new one finds its directory in the store.
claims: [sessions.runner_replaced]
tags: [continuity]
harnesses: [pi_core, claude]
needs: [store]
agent:
  runner: {permissions: {default: allow}}
steps:
  - call: bash               # the shell makes the value, so the history does not hold it
    input: {command: "echo {{nonce}}-$((6 * 7)) > kept.txt; ls"}
    expect: ran
    output: {contains: kept.txt}
  - stored: {file: kept.txt}
    json: {/content: {contains: "{{nonce}}-42"}}
  - request: PUT /api/mounts/{{mount}}/files?path=stored.txt
    content: "stored-{{nonce}}"
  - replace: runner
  - wait: owner_ttl
  - wait: 20                 # the dead runner's claim lapses at the limit itself
  - say: The runner is a new one.
  - call: bash
    input: {command: cat kept.txt stored.txt}
    expect: ran
    output: {contains: ["{{nonce}}-42", "stored-{{nonce}}"]}
  - stored: turns      # a command that replaced nothing leaves it warm
    keep: {sandbox: /turns/0/sandbox_id}
    json: {"/turns/sandbox_id={{sandbox}}": {count: 1}, /turns/1/sandbox_id: {count: {at_least: 1}}}
