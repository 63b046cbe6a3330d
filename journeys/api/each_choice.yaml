about: A turn with each choice that the template's schema offers reaches the runner or is refused with 4xx.
claims: [api.enums]
tags: [api]
harnesses: [pi_core]
needs: [real_service, scripted_model, mcp_server]
for_each: agent-template
# A local sandbox has neither of these boundaries, so the runner stops before any harness starts.
agent:
  sandbox: {kind: local, permissions: {network: {mode: "off"}, filesystem: readonly, enforcement: strict}}
steps:
  - {say: Only the payload matters., key: second_project, may_be_refused: true}
  - error: {matches: (?i)sandbox|network|filesystem|not supported}
