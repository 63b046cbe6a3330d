about: A policy other than the four is refused with 400, and named.
claims: [template.policy_value]
tags: [refusals]
harnesses: [pi_core]
steps:
  - say: There is no such policy.
    agent: {runner: {permissions: {default: allow_writes}}}
  - refused: 400
    message: {contains: allow_writes}
  - say: The control is a real policy, which gets as far as the sandbox.
    agent: {runner: {permissions: {default: allow_reads}}, sandbox: {kind: nowhere}}
  - refused: 403
    message: {contains: nowhere}
