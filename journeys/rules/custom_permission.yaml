about: A client tool is refused only by its own deny, or by the policy deny if it has no permission.
claims: [tools.own_permission, tools.client_ignores_rules]
tags: [rules, tools]
harnesses: [pi_core]
# The rules say the opposite of what must happen to each tool.
cases:
  own_deny: {policy: allow, shut: deny, open: ask}
  own_allow: {policy: deny, shut: null, open: allow}
agent:
  tools:
    - {type: client, name: shut_door, description: Knocks on one door., permission: "{{shut}}"}
    - {type: client, name: open_door, description: Knocks on another., permission: "{{open}}"}
  runner: {permissions: {default: "{{policy}}"}}
  harness: {permissions: {allow: [shut_door], deny: [open_door]}}
steps:
  - call: shut_door
    expect: denied
  - call: open_door
    expect: waits
