about: One of Agenta's own tools that is set to ask runs only if its card is approved.
claims: [tools.platform_card]
tags: [harnesses]
harnesses: [claude, codex]   # Codex raises no card for its shell
needs: [real_api]
cases:
  approve: {answer: approve, outcome: ran}
  refuse: {answer: refuse, outcome: denied}
agent:
  runner: {permissions: {default: allow}}
  tools: [{type: platform, op: list_connections, permission: ask}]
steps:
  - call: list_connections
    card: "{{answer}}"
    expect: "{{outcome}}"
