about: An agent that the old release saved, with a legacy template and a key in the vault, runs on the new one.
claims: [upgrades.saved]
tags: [upgrades]
harnesses: [pi_core]
needs: [real_api]
snapshots: false
agent:
  llm:
    model: "own-{{nonce}}/custom/gate-model"
    connection: {mode: agenta, slug: "own-{{nonce}}"}
  tools: &tools [{type: builtin, name: read}, bash]
  runner: {permissions: {default: allow}}
  harness: {permissions: {deny: [Bash]}}
steps:
  - request: POST /api/secrets/
    body:
      slug: "own-{{nonce}}"
      header: {name: "own-{{nonce}}"}
      secret:
        kind: custom_provider
        data: {kind: custom, provider: {url: "{{model.url}}", key: "{{model.key}}.old"}, models: [{slug: gate-model}]}
    keep: {secret: /id}
    undo: DELETE /api/secrets/{{secret}}
  - save: old
  - deployment: upgrade
  - request: GET /api/workflows/revisions/{{old.id}}
    json: {/workflow_revision/data/parameters/agent/tools: {equals: *tools}}
  - {say: This turn sends no template., revision: old}
  - call: write              # the default agent would ask for both
    input: {path: "made-{{nonce}}", content: x}
    expect: ran
    output: {contains: "made-{{nonce}}"}
  - call: bash
    input: {command: "touch ran-$$"}
    expect: denied
  - call: ls
    expect: ran
    output: {contains: "made-{{nonce}}", lacks: ran-}
  - sent: {/key: {equals: old}}
