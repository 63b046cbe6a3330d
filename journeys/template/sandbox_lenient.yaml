about: A boundary that is only declared, or only best effort, does not fail the run.
claims: [sandbox.best_effort, sandbox.filesystem]
tags: [template]
harnesses: [pi_core]
needs: [real_service, real_api]
cases:
  network: {permissions: {network: {mode: "off"}, enforcement: best_effort}}
  filesystem: {permissions: {filesystem: readonly, enforcement: best_effort}}
agent:
  sandbox: {kind: local, permissions: "{{permissions}}"}
steps:
  - call: ls
    expect: ran
    output: {contains: AGENTS.md}
