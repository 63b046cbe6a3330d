about: A session's files last into its next turn, and another session does not see them.
claims: [sessions.directory]
tags: [sessions, mounts]
harnesses: [pi_core, claude]
needs: [kept_directory]
agent:
  runner: {permissions: {default: allow}}
steps:
  - call: bash
    input: {command: "echo {{nonce}}-$((6 * 7)) | tee kept.txt"}
    expect: ran
    output: {contains: "{{nonce}}-42"}
  - say: This is the same session.
  - call: bash
    input: {command: "sed s/^/kept-/ kept.txt"}
    expect: ran
    output: {contains: "kept-{{nonce}}-42"}
  - say: This is another session.
    rebuild: true
  - call: bash
    input: {command: "echo {{nonce}}-$((7 * 8)) > new-{{nonce}}; ls"}
    expect: ran
    output: {contains: "new-{{nonce}}", lacks: kept.txt}
  - request: GET /api/mounts/{{mount}}/files/download?path=new-{{nonce}}
    needs: [store]           # a mount that fails leaves the agent in a temporary directory
    within: store_settle
    read: text
    output: {contains: "{{nonce}}-56"}
