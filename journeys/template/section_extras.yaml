about: The runner and sandbox sections may hold extras, as the harness section does.
claims: [template.section_extras]
tags: [template]
harnesses: [pi_core]
cases:
  runner: {section: runner}
  sandbox: {section: sandbox}
# The shape is checked first, so a refusal of the sandbox's kind shows that the shape passed.
agent: {sandbox: {kind: nowhere}}
steps:
  - say: The section has extras.
    agent: {"{{section}}": {extras: {note: x}}}
  - refused: 403
    message: {contains: nowhere}
  - say: The control is another key.
    agent: {"{{section}}": {extras: null, colour: red}}
  - refused: 400
    message: {contains: colour}
