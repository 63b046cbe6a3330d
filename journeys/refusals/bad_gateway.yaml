about: A gateway entry that is repeated or routed two ways, or a bad permission for an MCP tool, is refused.
claims: [tools.gateway_twice, mcps.gateway_route, mcps.hidden_permission]
tags: [refusals]
harnesses: [pi_core]
needs: [real_service]
since: v0.119.0
cases:
  connection_twice:
    section: tools
    bad:
      - &first {type: gateway_connection, connection: {integration: absent, slug: one}}
      - {type: gateway_connection, connection: {integration: absent, slug: two}}
    good: [*first, {type: gateway_connection, connection: {integration: other, slug: two}}]
    names: absent
  custom_with_provider:
    section: mcps
    bad: [{name: notes, connection: {type: gateway, namespace: custom, slug: a, provider: absent}}]
    good: [{name: notes, connection: &route {type: gateway, namespace: custom, slug: absent}}]
    names: connection
  standard_with_slug:
    section: mcps
    bad: [{name: notes, connection: {type: gateway, namespace: standard, slug: a, provider: absent}}]
    good: [{name: notes, connection: {type: gateway, namespace: standard, provider: absent}}]
    names: connection
  hidden_tool:
    section: mcps
    bad:
      - name: notes
        connection: *route
        policy: {tools: &search {mode: include, names: [search]}, tool_permissions: {erase: allow}}
    good: [{name: notes, connection: *route, policy: {tools: *search, tool_permissions: {search: allow}}}]
    names: erase
  tool_permission:
    section: mcps
    bad: [{name: notes, connection: *route, policy: {tool_permissions: {erase: sometimes}}}]
    good: [{name: notes, connection: *route, policy: {tool_permissions: {erase: deny}, new_tool_permission: ask}}]
    names: erase
steps:
  - say: The section is wrong.
    agent: {"{{section}}": "{{bad}}"}
  - refused: 4xx
    message: {contains: "{{names}}"}
  - say: The control gets as far as the sandbox.
    agent: {"{{section}}": "{{good}}", sandbox: {kind: nowhere}}
  - refused: 403
    message: {contains: nowhere}
