about: A rule names a built-in in any letter case, so bash and BASH act as Bash.
claims: [rules.case]
tags: [rules]
harnesses: [pi_core]
# In each case the policy and the rule disagree, and `ls` is the control that the rule spares.
cases:
  allow_lower: {list: allow, rule: bash, policy: deny, bash: ran, output: &sum {contains: "{{nonce}}-42"}, ls: denied, files: null}
  allow_upper: {list: allow, rule: BASH, policy: deny, bash: ran, output: *sum, ls: denied, files: null}
  deny_lower: {list: deny, rule: bash, policy: allow, bash: denied, output: null, ls: ran, files: &clean {contains: AGENTS.md, lacks: ran-}}
  deny_upper: {list: deny, rule: BASH, policy: allow, bash: denied, output: null, ls: ran, files: *clean}
agent:
  runner: {permissions: {default: "{{policy}}"}}
  harness: {permissions: {"{{list}}": ["{{rule}}"]}}
steps:
  - call: bash
    input: {command: "touch ran-$$; echo {{nonce}}-$((6 * 7))"}
    expect: "{{bash}}"
    output: "{{output}}"
  - call: ls
    expect: "{{ls}}"
    output: "{{files}}"
