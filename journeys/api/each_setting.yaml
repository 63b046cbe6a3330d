about: A turn with choices that count only together reaches the runner or is refused with 4xx.
claims: [api.enums]
tags: [api, smoke]
harnesses: [pi_core]
needs: [real_service, real_api, scripted_model]
# each_choice tries each alone, and other journeys have the kinds of sandbox and the network modes.
cases:
  filesystem_on: {agent: {sandbox: {permissions: {filesystem: "on"}}}}
  filesystem_off: {agent: {sandbox: {permissions: {filesystem: "off"}}}}
  mode_default: {agent: {harness: {kind: claude, permissions: {default_mode: default}}, llm: &claude {provider: anthropic}}}
  mode_edits: {agent: {harness: {kind: claude, permissions: {default_mode: acceptEdits}}, llm: *claude}}
  mode_plan: {agent: {harness: {kind: claude, permissions: {default_mode: plan}}, llm: *claude}}
  mode_bypass: {agent: {harness: {kind: claude, permissions: {default_mode: bypassPermissions}}, llm: *claude}}
  environment: {agent: {tools: [{type: reference, ref_by: environment, slug: absent, environment: production}]}}
  older_spellings:
    agent:
      tools:
        - {name: read}
        - {type: composio, integration: absent, action: ABSENT, connection: absent}
        - {function: {name: tools__composio__absent__OTHER__absent}, permission: ask}
  ask_for_a_connection: {agent: {tools: [{type: reference, slug: __ag__request_connection}]}}
  mcps:
    agent:
      harness: {kind: claude}
      llm: *claude
      tools: [{type: client, name: allowed}, {type: client, name: denied, permission: deny}, {type: reference, slug: asked, permission: ask}]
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
