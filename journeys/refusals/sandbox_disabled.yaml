about: A sandbox that the deployment has not enabled is refused with 403 before anything starts.
claims: [sandbox.disabled]
tags: [refusals]
harnesses: [pi_core]
needs: [local_sandbox_only]
steps:
  - say: The control is the local sandbox, which gets a stream. With no network it starts no harness.
    agent: {sandbox: {kind: local, permissions: {network: {mode: "off"}, enforcement: strict}}}
    may_fail: true
  - say: Daytona is off. Were it on, the missing connection would stop the run.
    agent:
      sandbox: {kind: daytona, permissions: null}
      llm: {model: absent/custom/none, provider: null, connection: {mode: agenta, slug: "absent-{{nonce}}"}}
  - refused: 403
    message: {contains: daytona}
