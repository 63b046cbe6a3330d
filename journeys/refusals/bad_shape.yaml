about: An old flat spelling or a stray key in a section is refused with 400, and named.
claims: [template.flat_keys, template.string_sections, template.section_keys]
tags: [refusals]
harnesses: [pi_core]
cases:
  flat_model: {bad: {model: gpt-5.6-luna}, names: model}
  flat_agents_md: {bad: {agents_md: Be brief.}, names: agents_md}
  string_harness: {bad: {harness: pi_core}, names: harness}
  string_sandbox: {bad: {sandbox: local}, names: sandbox}
  harness_key: {bad: {harness: {colour: red}}, names: [harness, colour]}
  runner_key: {bad: {runner: {colour: red}}, names: [runner, colour]}
  sandbox_key: {bad: {sandbox: {kind: local, colour: red}}, names: [sandbox, colour]}
agent:
  harness: {permissions: {}, extras: {}}
  runner: {kind: sidecar, permissions: {}}
  sandbox: {kind: nowhere, permissions: {}}
steps:
  - say: The control has only allowed keys, and gets as far as the sandbox.
  - refused: 403
    message: {contains: nowhere}
  - say: Now the shape is wrong.
    agent: "{{bad}}"
  - refused: 400
    message: {contains: "{{names}}"}
