about: A skill's file is refused if it is too large or its path is unsafe or too long.
claims: [skills.file_limits, skills.file_paths]
tags: [refusals]
harnesses: [pi_core]
needs: [real_service]
cases:
  path_long: {field: path, bad: "{{p*256}}", good: "{{p*255}}"}
  path_absolute: {field: path, bad: /notes.md, good: notes.md}
  path_backslash: {field: path, bad: 'docs\notes.md', good: docs/notes.md}
  path_parent: {field: path, bad: ../notes.md, good: ..notes.md}
  path_parent_inside: {field: path, bad: docs/../../notes.md, good: docs/a..b/notes.md}
  path_skill_md: {field: path, bad: SKILL.md, good: docs/SKILL.md}
  content_long: {field: content, bad: "{{c*200001}}", good: "{{c*200000}}"}
steps:
  - say: One field is wrong.
    agent:
      skills:
        - {name: notes, description: d, body: b, files: [{path: a, content: c, "{{field}}": "{{bad}}"}]}
  - refused: 4xx
    message: {matches: '\b{{field}}\b'}
  - say: The control gets as far as the sandbox.
    agent:
      skills:
        - {name: notes, description: d, body: b, files: [{path: a, content: c, "{{field}}": "{{good}}"}]}
      sandbox: {kind: nowhere}
  - refused: 403
    message: {contains: nowhere}
