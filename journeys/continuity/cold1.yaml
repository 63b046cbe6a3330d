about: A session that is evicted comes back in a new sandbox, with its directory from the store.
claims: [sessions.store_remount]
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
  - say: A new rule cannot be applied to a running session.
    agent: {harness: {permissions: {ask: [NeverCalled]}}}
  - call: bash
    input: {command: cat kept.txt stored.txt}
    expect: ran
    output: {contains: ["{{nonce}}-42", "stored-{{nonce}}"]}
  - stored: turns
    keep: {sandbox: /turns/0/sandbox_id}
    json: {"/turns/sandbox_id={{sandbox}}": {count: 1}, /turns/1/sandbox_id: {count: {at_least: 1}}}
