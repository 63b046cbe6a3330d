about: An agent that another one calls as a tool runs under its own rules, and its answer comes back.
claims: [tools.reference]
tags: [template, tools]
harnesses: [pi_core]
needs: [scripted_model, real_service, real_api]
steps:
  - save: helper
    agent:
      instructions:
        agents_md: |
          Scripted calls for {{nonce}}:
          1. bash {"command": "echo allowed-$((6 * 7))-{{nonce}}"}
          2. bash {"command": "printf denied-$((6 * 7))-{{nonce}}"}
      runner: {permissions: {default: deny}}
      harness: {permissions: {allow: ["Bash(echo:*)"]}}
  - say: The caller may do anything.
    agent:
      instructions: {agents_md: Be brief.}
      tools: [{type: reference, slug: "{{helper.slug}}", input_schema: {type: object, properties: {messages: {type: array}}}}]
      runner: {permissions: {default: allow}}
  - call: "{{helper.slug}}"  # the helper's last answer reports what its results held
    input: {messages: [{role: user, content: Go.}]}
    expect: ran
    output: {contains: ["allowed-42-{{nonce}}", "done-{{nonce}}"], lacks: denied-42}
