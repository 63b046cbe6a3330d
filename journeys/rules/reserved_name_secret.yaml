about: A code tool's reserved name is reported ahead of its missing secret.
claims: [tools.reserved_name_first]
tags: [rules]
harnesses: [pi_core]
needs: [real_service]
steps:
  - say: Both the name and the secret are wrong.
    agent: {tools: [{type: code, name: grep, script: pass, secrets: ["absent-{{nonce}}"]}]}
  - refused: 4xx
    message: {contains: grep, lacks: "absent-{{nonce}}"}
  - say: The control is a free name, which leaves the secret.
    agent: {tools: [{type: code, name: grep_2, script: pass, secrets: ["absent-{{nonce}}"]}]}
  - refused: 4xx
    message: {contains: "absent-{{nonce}}"}
