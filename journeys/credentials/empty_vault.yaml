about: A provider that has no key in the vault is refused with 422, and named.
claims: [llm.no_credential]
tags: [credentials, smoke]
harnesses: [pi_core]
needs: [real_service, real_api]
# Pi knows this provider, and no project can hold a key for it.
agent:
  llm: {provider: openai-codex, model: "none-{{nonce}}", connection: {mode: agenta, slug: null}}
steps:
  - say: The vault has nothing for this provider.
  - refused: 422
    message: {contains: openai-codex}
