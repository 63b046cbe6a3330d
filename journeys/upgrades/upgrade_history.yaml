about: A conversation goes on after an upgrade, with its history, its records and its files.
claims: [upgrades.sessions]
tags: [upgrades]
harnesses: [pi_core]
needs: [real_api, store, scripted_model]
snapshots: false
client: web                  # so that only Agenta holds the history
agent:
  runner: {permissions: {default: allow}}
# The witnesses then hold the old turn's records and trace against its stream.
steps:
  - say: "Remember first-{{nonce}}."
    files: [{name: notes.txt, text: "attached-{{nonce}}\n"}]
  - call: bash
    input: {command: "echo {{nonce}}-$((6 * 7)) > kept.txt; ls"}
    expect: ran
    output: {contains: kept.txt}
  - stored: {file: kept.txt}
    json: {/content: {contains: "{{nonce}}-42"}}
  - stored: records
    json: {/records/record_type=done: {count: 1}}
    keep: {stored: /records/*/record_id}
  - {deployment: upgrade, settle: owner_ttl}
  - request: POST /api/sessions/records/query
    body: {session_id: "{{session}}"}
    json: {/records/*/record_id: {equals: "{{stored}}"}}
  - say: The release is a new one.
  - call: bash
    input: {command: "cat kept.txt; sed s/^/read-/ attachments/*/notes.txt"}
    expect: ran
    output: {contains: ["{{nonce}}-42", "read-attached-{{nonce}}"]}
  - sent: {/messages: {contains: "first-{{nonce}}"}}
