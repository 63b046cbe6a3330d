about: A self-managed connection that names a vault slug is refused.
claims: [llm.self_managed_slug]
tags: [refusals]
harnesses: [pi_core]
agent:
  llm: {model: absent/custom/none, provider: null, connection: {slug: "absent-{{nonce}}"}}
steps:
  - say: The mode takes no slug.
    agent: {llm: {connection: {mode: self_managed}}}
  - refused: 4xx
    message: {contains: [self_managed, slug]}
  - say: The control is the other mode, which looks the slug up.
    agent: {llm: {connection: {mode: agenta}}}
  - refused: 422
    message: {contains: ["absent-{{nonce}}", not found]}
