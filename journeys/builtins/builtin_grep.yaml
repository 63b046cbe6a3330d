about: With no tools listed and the default policy, grep runs with no card and finds a line.
claims: [builtins.offered, builtins.run_field, policy.allow_reads]
tags: [builtins]
harnesses: [pi_core]
agent:
  tools: []
  harness: {permissions: {allow: [Write]}}
steps:
  - call: write
    input: {path: notes.txt, content: "hay\nneedle-{{nonce}}\nstraw\n"}
    expect: ran
    output: {contains: notes.txt}
  - call: grep               # a named file: Pi's own transcript in this directory holds the prompt
    input: {pattern: needle, path: notes.txt}
    expect: ran
    output: {contains: "needle-{{nonce}}", lacks: [hay, straw]}
