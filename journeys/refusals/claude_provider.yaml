about: Claude is refused any provider but Anthropic.
claims: [catalog.claude]
tags: [refusals]
harnesses: [pi_core]
needs: [real_service]
# A local sandbox cannot cut the network, so the runner stops before the harness starts.
agent:
  harness: {kind: claude}
  llm: {connection: {mode: self_managed, slug: null}}
  sandbox: {kind: local, permissions: {network: {mode: "off"}, enforcement: strict}}
steps:
  - say: The provider is OpenAI.
    agent: {llm: {model: gpt-5.6-luna, provider: openai}}
  - refused: 422
    message: {contains: [openai, claude]}
  - say: The control is Anthropic, which gets a stream.
    agent: {llm: {model: sonnet, provider: anthropic}}
    may_fail: true
