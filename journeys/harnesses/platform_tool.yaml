about: The agent runs one of Agenta's own tools, and gets the API's answer.
claims: [tools.platform]
tags: [harnesses]
harnesses: [claude, codex]
needs: [real_api]
agent:
  tools: [{type: platform, op: list_connections, permission: allow}]
steps:
  - call: list_connections
    expect: ran
    output: {contains: [count, connections]}
