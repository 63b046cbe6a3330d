about: A top-level key that the schema does not have is refused, and named.
claims: [template.unknown_key]
tags: [refusals]
harnesses: [pi_core]
steps:
  - say: One section is misspelt.
    agent: {runer: {permissions: {default: deny}}}
  - refused: 4xx
    message: {contains: runer}
  - say: The control is the right spelling, which gets as far as the sandbox.
    agent: {runer: null, runner: {permissions: {default: deny}}, sandbox: {kind: nowhere}}
  - refused: 403
    message: {contains: nowhere}
