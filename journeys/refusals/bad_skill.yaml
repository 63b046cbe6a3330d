about: A skill just past a limit is refused, and one just inside it is not.
claims: [skills.limits]
tags: [refusals]
harnesses: [pi_core]
needs: [real_service]
cases:
  name_long: {field: name, bad: "{{a*65}}", good: "{{a*64}}"}
  name_upper: {field: name, bad: Notes, good: notes}
  name_space: {field: name, bad: my notes, good: my-notes}
  name_underscore: {field: name, bad: my_notes, good: my-notes-2}
  name_hyphens: {field: name, bad: my--notes, good: my-notes}
  description_long: {field: description, bad: "{{d*1025}}", good: "{{d*1024}}"}
  body_long: {field: body, bad: "{{b*50001}}", good: "{{b*50000}}"}
steps:
  - say: One field is wrong.
    agent: {skills: [{name: notes, description: d, body: b, "{{field}}": "{{bad}}"}]}
  - refused: 4xx
    message: {matches: '\b{{field}}\b'}
  - say: The control gets as far as the sandbox.
    agent:
      skills: [{name: notes, description: d, body: b, "{{field}}": "{{good}}"}]
      sandbox: {kind: nowhere}
  - refused: 403
    message: {contains: nowhere}
