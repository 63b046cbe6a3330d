about: A custom connection's provider is sent the model's own id, also when the template names a provider.
claims: [llm.custom_connection]
tags: [template]
harnesses: [pi_core]
needs: [real_service]
agent:
  llm: {provider: openai}
steps:
  - say: The template has the model as SLUG/custom/ID.
  - sent: {/model: {matches: '^[^/]+$'}}
