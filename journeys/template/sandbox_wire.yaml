about: Sandbox permissions are in /run when the template sets them, and only then.
claims: [sandbox.unset]
tags: [template]
harnesses: [pi_core]
needs: [real_service]
steps:
  - say: None are set.
  - run: {"": {contains: sandbox, lacks: sandboxPermission}}
  - say: The network is cut.
    may_fail: true
    agent: {sandbox: {kind: local, permissions: {network: {mode: "off"}}}}
  - run: {/sandboxPermission: {contains: {network: {mode: "off"}, enforcement: strict}}}
