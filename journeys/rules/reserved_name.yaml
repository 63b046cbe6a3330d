about: A custom tool may not take a built-in's name, in any letter case and on any harness.
claims: [tools.reserved_name, tools.reserved_name_first]
tags: [rules, smoke]
harnesses: [pi_core]
cases:
  read: {name: Read, kind: pi_core}
  bash: {name: bash, kind: pi_core}
  edit: {name: EDIT, kind: pi_core}
  write: {name: wRiTe, kind: pi_core}
  grep: {name: grep, kind: pi_core}
  find: {name: Find, kind: pi_core}
  ls: {name: LS, kind: pi_core}
  claude: {name: Read, kind: claude}
  codex: {name: ls, kind: codex}
# No such connection exists, so nothing can start, and the name's error must come ahead of that one.
agent:
  harness: {kind: "{{kind}}"}
  llm: {model: absent/custom/none, provider: null, connection: {mode: agenta, slug: "absent-{{nonce}}"}}
steps:
  - say: The name is a built-in's.
    agent: {tools: [{type: client, name: "{{name}}"}]}
  - refused: 4xx
    message: {matches: '\b{{name}}\b', lacks: "absent-{{nonce}}"}
  - say: The control is a longer name, which gets as far as the connection.
    agent: {tools: [{type: client, name: "{{name}}_2"}]}
  - refused: 422
    message: {contains: "absent-{{nonce}}"}
