about: A revision with old builtin entries is saved and read back as it was written.
claims: [legacy.saved]
tags: [revisions]
harnesses: [pi_core]
steps:
  - save: old
    agent:
      tools: &tools [{type: builtin, name: read}, {type: builtin, name: bash, permission: deny}, grep]
  - request: GET /api/workflows/revisions/{{old.id}}
    json: {/workflow_revision/data/parameters/agent/tools: {equals: *tools}}
