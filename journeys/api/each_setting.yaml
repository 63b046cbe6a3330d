about: A turn with each choice that the template's schema offers reaches the runner or is refused with 4xx.
claims: [api.enums]
harnesses: [pi_core]
needs: [real_service, scripted_model]
# Other journeys have the kinds of sandbox, the network modes, the policies and the tools that run.
cases:
  filesystem_on: {agent: {sandbox: {permissions: {filesystem: "on"}}}}
  filesystem_off: {agent: {sandbox: {permissions: {filesystem: "off"}}}}
  pi_agenta: {agent: {harness: {kind: pi_agenta}}}
  mode_default: {agent: {harness: {kind: claude, permissions: {default_mode: default}}, llm: &claude {provider: anthropic}}}
  mode_edits: {agent: {harness: {kind: claude, permissions: {default_mode: acceptEdits}}, llm: *claude}}
  mode_plan: {agent: {harness: {kind: claude, permissions: {default_mode: plan}}, llm: *claude}}
  mode_bypass: {agent: {harness: {kind: claude, permissions: {default_mode: bypassPermissions}}, llm: *claude}}
  tools:
    agent:
      tools:
        - {type: client, name: allowed, permission: allow}
        - {type: client, name: asked, permission: ask}
        - {type: code, name: in_python, runtime: python, script: x, permission: deny}
        - {type: code, name: in_node, runtime: node, script: x, permission: ask}
        - {type: reference, ref_by: variant, slug: by-variant, permission: deny}
        - {type: reference, ref_by: environment, slug: by-environment, environment: production, permission: ask}
  gateway: {agent: {tools: [{type: gateway, integration: absent, action: ABSENT, connection: absent}]}}
  mcps:
    agent:
      harness: {kind: claude}
      llm: *claude
      mcps:
        - {name: allowed, connection: &http {type: http, url: "{{mcp.url}}", credentials: {type: none}}, policy: {permission: allow, tools: {mode: all}}}
        - {name: asked, connection: *http, policy: {permission: ask, tools: {mode: include, names: [echo]}}}
        - {name: denied, connection: *http, policy: {permission: deny}}
  platform_tools:
    agent:
      tools:
        - {type: platform, op: discover_tools}
        - {type: platform, op: annotate_trace}
        - {type: platform, op: discover_triggers}
        - {type: platform, op: create_schedule}
        - {type: platform, op: create_subscription}
        - {type: platform, op: test_subscription}
        - {type: platform, op: remove_subscription}
        - {type: platform, op: pause_subscription}
        - {type: platform, op: resume_subscription}
# A local sandbox has neither of these boundaries, so the runner stops before any harness starts.
agent:
  sandbox: {kind: local, permissions: {network: {mode: "off"}, filesystem: readonly, enforcement: strict}}
steps:
  - {say: Only the payload matters., agent: "{{agent}}", key: second_project, may_be_refused: true}
  - error: {matches: (?i)sandbox|network|filesystem|not supported}
