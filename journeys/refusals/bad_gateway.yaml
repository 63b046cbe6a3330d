about: A gateway entry that is repeated or routed two ways, or a rule for a hidden tool, is refused.
claims: [tools.gateway_twice, mcps.gateway_route, mcps.hidden_permission]
tags: [refusals]
harnesses: [pi_core]
needs: [real_service]
since: v0.125.1
cases:
  connection_twice:
    section: tools
    bad:
      - &first {type: gateway_connection, connection: {integration: absent, slug: one}}
      - {type: gateway_connection, connection: {integration: absent, slug: two}}
    good: [*first, {type: gateway_connection, connection: {integration: other, slug: two}}]
    says: [Duplicate gateway connection, "'absent'"]
  custom_with_provider:
    section: mcps
    bad: [{name: notes, connection: {type: gateway, namespace: custom, slug: a, provider: absent}}]
    good: [{name: notes, connection: &route {type: gateway, namespace: custom, slug: absent}}]
    says: slug only
  standard_with_slug:
    section: mcps
    bad: [{name: notes, connection: {type: gateway, namespace: standard, slug: a, provider: absent}}]
    good: [{name: notes, connection: {type: gateway, namespace: standard, provider: absent}}]
    says: provider only
  hidden_tool:
    section: mcps
    bad:
      - name: notes
        connection: *route
        policy: {tools: &search {mode: include, names: [search]}, tool_permissions: {erase: allow}}
    good: [{name: notes, connection: *route, policy: {tools: *search, tool_permissions: {search: allow}}}]
    says: [hides, erase]
steps:
  - say: The section is wrong.
    agent: {"{{section}}": "{{bad}}"}
  - refused: 4xx
    message: {contains: "{{says}}"}
  - say: The control gets as far as the sandbox.
    agent: {"{{section}}": "{{good}}", sandbox: {kind: nowhere}}
  - refused: 403
    message: {contains: ["'nowhere'", not enabled]}
