about: Under the default policy, find runs with no card and lists only the files that fit.
claims: [builtins.find, policy.allow_reads]
tags: [builtins]
harnesses: [pi_core]
agent:
  harness: {permissions: {allow: [Bash]}}
steps:
  - call: bash
    input: {command: "mkdir work; touch work/{{nonce}}.txt work/other.log; ls work"}
    expect: ran
    output: {contains: ["{{nonce}}.txt", other.log]}
  - call: find
    input: {pattern: "*.txt", path: work}
    expect: ran
    output: {contains: "{{nonce}}.txt", lacks: other.log}
