about: A session that goes on with another saved agent no longer has the first one's files.
claims: [mounts.agent_files]
tags: [mounts]
harnesses: [pi_core]
needs: [real_api, store]
agent:
  runner: {permissions: {default: allow}}
steps:
  - save: first
  - save: second
  - {say: This is the first agent., revision: first, agent: {}}
  - call: bash
    input: {command: "touch agent-files/own-{{nonce}}; ls -a agent-files/"}
    expect: ran
    output: {contains: "own-{{nonce}}"}
  - {say: This is the second., revision: second, agent: {}}
  - call: bash
    input: {command: "ls -a agent-files/"}
    expect: ran
    output: {contains: "..", lacks: "own-{{nonce}}"}
