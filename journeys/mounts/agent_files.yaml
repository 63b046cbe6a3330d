about: What an agent keeps in agent-files reaches the store, and its other sessions read what is put there.
claims: [mounts.agent_files]
tags: [mounts]
harnesses: [pi_core]
needs: [real_api, store]
agent:
  runner: {permissions: {default: allow}}
steps:
  - save: mine
  - say: This is the first session.
    revision: mine
    agent: {}
  - call: bash
    input: {command: "echo kept-{{nonce}}-$((6 * 7)) | tee agent-files/memory.txt 'scratch (é).txt'"}
    expect: ran
    output: {contains: "kept-{{nonce}}-42"}
  - stored: {file: "scratch (é).txt"}
    json: {/content: {equals: "kept-{{nonce}}-42\n"}}
  - request: POST /api/mounts/agents/query
    body: {artifact_id: "{{mine.workflow}}"}
    keep: {own: /mounts/0/id}
    undo: POST /api/mounts/{{own}}/archive
  - request: GET /api/mounts/{{own}}/files?read=memory.txt
    within: store_settle
    json: {/content: {equals: "kept-{{nonce}}-42\n"}}
  - request: PUT /api/mounts/{{own}}/files?path=given.txt
    content: "given-{{nonce}}"
  - say: This is another session of the same agent.
    revision: mine
    agent: {}
    rebuild: true
  - call: bash
    input: {command: "ls; sed s/^/read-/ agent-files/memory.txt agent-files/given.txt"}
    expect: ran
    output: {contains: ["read-kept-{{nonce}}-42", "read-given-{{nonce}}"], lacks: scratch}
