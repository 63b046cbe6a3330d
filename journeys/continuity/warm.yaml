about: Three turns of one session are served by one sandbox, whose directory is in the store.
claims: [sessions.warm]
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
  - say: A second turn.
  - say: A third turn.
  - call: bash
    input: {command: cat kept.txt}
    expect: ran
    output: {contains: "{{nonce}}-42"}
  - stored: turns
    keep: {sandbox: /turns/0/sandbox_id, harness: /turns/0/agent_session_id}
    json: {"/turns/sandbox_id={{sandbox}}/agent_session_id={{harness}}": {count: 3}}
