# Promises that real releases break. An entry excuses one check with one wrong value, and nothing
# else in its journey. docs/agenta-defects.md describes each defect.

# Failures that the client never hears of
- journey: provider_error_after_tool
  check: step3.error
  seen: no error
  snapshots: [stream]
  reason: A provider's failure after a tool call is swallowed.
- journey: empty_answer
  check: step2.error
  seen: no error
  snapshots: [stream]
  since: v0.113.0
  reason: An empty answer on a session's first turn ends with no error.
- journey: history_restart
  check: step4.sent/messages
  seen: no "first-{{nonce}}"
  unless: [store]
  reason: With no object store, a restarted Pi session forgets the conversation.
- journey: approval_parallel
  check: step1.outcome
  seen: no outcome
  snapshots: [stream]
  intermittent: true
  reason: The next call's card can overtake a refusal, which the client then never sees.

# A client's mistake, answered with 500
- journey: bad_policy
  check: step2.refused
  seen: HTTP 500
  reason: An unknown policy is refused with 500.
- journey: bad_harness
  check: step2.refused
  seen: HTTP 500
  fixed: v0.125.1
  reason: An unknown harness kind is refused with 500.
- journey: bad_skill
  check: step2.refused
  seen: HTTP 500
  reason: An invalid skill is refused with 500.
- journey: bad_skill_file
  check: step2.refused
  seen: HTTP 500
  reason: An invalid skill file is refused with 500.
- journey: bad_tool
  check: step2.refused
  seen: HTTP 500
  reason: An invalid tool entry is refused with 500.
- journey: bad_mcp
  check: step2.refused
  seen: HTTP 500
  reason: An invalid MCP server is refused with 500.
- journey: bad_gateway
  check: step2.refused
  seen: HTTP 500
  reason: An invalid gateway entry is refused with 500.
- journey: self_managed_slug
  check: step2.refused
  seen: HTTP 500
  fixed: v0.125.1
  reason: A slug on a self-managed connection is refused with 500.
- journey: reserved_name
  check: step2.refused
  seen: HTTP 500
  reason: A reserved tool name is refused with 500.
- journey: reserved_name_secret
  check: step2.refused
  seen: HTTP 500
  reason: A reserved tool name is refused with 500.
- journey: reserved_name_secret
  check: step4.refused
  seen: HTTP 500
  reason: A code tool's missing secret is refused with 500.

# Accepted, although the docs say that it is refused
- journey: unknown_key
  check: step2.refused
  seen: HTTP 200
  reason: An unknown top-level key is accepted.
- journey: commit_platform_tool
  check: step2.status
  seen: HTTP 200
  reason: A commit that holds a platform tool is accepted.
- journey: self_managed_slug
  check: step2.message
  seen: no "self_managed", no "slug"
  since: v0.125.1
  reason: The slug is looked up as a hosted subscription.

# Refused, although the docs say that it works
- journey: harness_pi_agenta
  check: turn1.status
  seen: HTTP 422
  since: v0.125.1
  reason: The harness kind pi_agenta is refused.
- journey: model_name_connection
  check: turn1.status
  seen: HTTP 422
  reason: A model's name is not split once the template has a connection.
- journey: section_extras
  check: step2.refused
  seen: HTTP 400
  reason: The runner and sandbox sections are refused their extras.
- journey: section_extras
  check: step2.message
  seen: no "'nowhere' is not enabled"
  reason: The runner and sandbox sections are refused their extras.
- journey: code_tool
  check: turn1.end
  seen: "error: Agent run failed: Code tools are not supported by the sidecar."
  reason: A code tool fails the run.
- journey: sandbox_lenient
  cases: [network]
  check: turn1.end
  seen: >-
    error: Agent run failed: Network sandbox policy is not enforceable on the local sandbox (the
    sidecar runs on this host with no egress control); run on daytona, or remove
    sandbox_permission.network.
  reason: A best-effort network boundary fails a local run.
- journey: sandbox_lenient
  cases: [filesystem]
  check: turn1.end
  seen: >-
    error: Agent run failed: Filesystem sandbox policy is not implemented (no backend applies a
    filesystem jail); remove sandbox_permission.filesystem.
  reason: A declared filesystem boundary fails the run.

# Other
- journey: custom_permission
  check: step1.outcome
  seen: failed
  snapshots: [stream]
  reason: A denied client tool is shown as a failed call.
- journey: reference_tool
  check: step7.outcome
  seen: ran
  snapshots: [stream]
  reason: A denied reference tool is shown as a successful call. Step 8 checks that it did not run.
- journey: reference_tool
  check: step6.output
  seen: no "old-{{nonce}}", has "new-{{nonce}}"
  reason: A reference tool's version is ignored, and the latest revision runs.
- journey: skill_files
  check: step3.output
  seen: no "-rwx"
  reason: A skill's file is never made executable.
