about: An old flat spelling or a stray key in a section is refused with 400, and named.
claims: [template.flat_keys, template.string_sections, template.section_keys]
tags: [refusals]
harnesses: [pi_core]
cases:
  flat_model: {bad: {model: gpt-5.6-luna}, says: ["'model'", llm.model]}
  flat_agents_md: {bad: {agents_md: Be brief.}, says: ["'agents_md'", instructions.agents_md]}
  string_harness: {bad: {harness: pi_core}, says: ["'harness'", harness.kind]}
  string_sandbox: {bad: {sandbox: local}, says: ["'sandbox'", sandbox.kind]}
  harness_key: {bad: {harness: {colour: red}}, says: ["'harness' has unknown key", colour]}
  runner_key: {bad: {runner: {colour: red}}, says: ["'runner' has unknown key", colour]}
  sandbox_key: {bad: {sandbox: {kind: local, colour: red}}, says: ["'sandbox' has unknown key", colour]}
agent:
  harness: {permissions: {}, extras: {}}
  runner: {kind: sidecar, permissions: {}}
  sandbox: {kind: nowhere, permissions: {}}
steps:
  - say: The control has only allowed keys, and gets as far as the sandbox.
  - refused: 403
    message: {contains: ["'nowhere'", not enabled]}
  - say: Now the shape is wrong.
    agent: "{{bad}}"
  - refused: 400
    message: {contains: "{{says}}"}
