about: A remote sandbox that idles out is stopped, and the next turn wakes the same one.
claims: [sessions.park]
tags: [continuity]
harnesses: [pi_core, claude]
sandboxes: [daytona]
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
  - wait: park_wait
  - say: The session has idled out.
  - call: bash
    input: {command: cat kept.txt stored.txt}
    expect: ran
    output: {contains: ["{{nonce}}-42", "stored-{{nonce}}"]}
  - stored: turns
    keep: {sandbox: /turns/0/sandbox_id}
    json: {"/turns/sandbox_id={{sandbox}}": {count: 2}}
