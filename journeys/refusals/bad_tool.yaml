about: A tool entry of no known type, or with fields that contradict each other, is refused.
claims: [tools.types, tools.reference_fields]
tags: [refusals]
harnesses: [pi_core]
needs: [real_service]
cases:
  type:
    bad: {type: teleport, name: go}
    good: {type: client, name: go}
    names: tool
  permission:
    bad: {type: client, name: go, permission: sometimes}
    good: {type: client, name: go, permission: ask}
    names: permission
  environment_missing:
    bad: {type: reference, slug: other, ref_by: environment}
    good: &by_environment {type: reference, slug: other, ref_by: environment, environment: staging}
    names: environment
  environment_with_variant:
    bad: {type: reference, slug: other, ref_by: variant, environment: staging}
    good: {type: reference, slug: other, ref_by: variant, version: "1"}
    names: environment
  version_with_environment:
    bad: {type: reference, slug: other, ref_by: environment, environment: staging, version: "1"}
    good: *by_environment
    names: version
  gateway_without_action:
    bad: {type: gateway, integration: absent, connection: absent}
    good: {type: gateway, integration: absent, connection: absent, action: NOTHING}
    names: action
steps:
  - say: The entry is wrong.
    agent: {tools: ["{{bad}}"]}
  - refused: 4xx
    message: {contains: "{{names}}"}
  - say: The control gets as far as the sandbox.
    agent: {tools: ["{{good}}"], sandbox: {kind: nowhere}}
  - refused: 403
    message: {contains: nowhere}
