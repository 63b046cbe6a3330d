about: A self-managed connection whose slug names nothing is refused.
claims: [llm.self_managed_slug]
tags: [refusals]
harnesses: [pi_core]
# Before v0.117.0 the mode takes no slug at all. From then on, a slug names a hosted subscription.
# A local sandbox cannot cut the network, so the runner stops before the harness starts.
agent:
  llm: {model: gpt-5.6-luna, provider: openai, connection: {mode: self_managed, slug: "absent-{{nonce}}"}}
  sandbox: {kind: local, permissions: {network: {mode: "off"}, enforcement: strict}}
steps:
  - say: The connection has a slug.
  - refused: 4xx
    message: {matches: "slug|absent-{{nonce}}"}
  - say: The control has none, and gets a stream.
    agent: {llm: {connection: {slug: null}}}
    may_fail: true
