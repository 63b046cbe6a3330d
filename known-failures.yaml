# Promises that real releases break. An entry excuses one check with one wrong value, and nothing
# else in its journey. `detail` is a word of the message that a rewording would keep. `fixed` is set
# only where a release or its `agenta` package showed the mend. docs/agenta-defects.md has the causes.

# Failures that the client never hears of
- journey: provider_error_after_tool
  check: step3.error
  seen: no error
  reason: A provider's failure after a tool call is swallowed.
- journey: cut_answer
  check: step2.error
  seen: no error
  reason: An answer that the provider cuts off ends the turn as a success.
- journey: empty_answer
  check: step2.error
  seen: no error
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
  intermittent: true
  reason: The next call's card can overtake a refusal, which the client then never sees.

# A client's mistake, answered with 500
- journey: bad_policy
  check: step2.refused
  seen: HTTP 500
  detail: allow_writes
  reason: An unknown policy is refused with 500.
- journey: bad_harness
  check: step2.refused
  seen: HTTP 500
  detail: nonesuch
  fixed: v0.114.4
  reason: An unknown harness kind is refused with 500.
- journey: bad_skill
  check: step2.refused
  seen: HTTP 500
  detail: skill
  reason: An invalid skill is refused with 500.
- journey: bad_skill_file
  check: step2.refused
  seen: HTTP 500
  detail: skill
  reason: An invalid skill file is refused with 500.
- journey: bad_tool
  check: step2.refused
  seen: HTTP 500
  detail: tool
  reason: An invalid tool entry is refused with 500.
- journey: bad_mcp
  check: step2.refused
  seen: HTTP 500
  detail: MCP
  reason: An invalid MCP server is refused with 500.
- journey: bad_gateway
  cases: [connection_twice]
  check: step2.refused
  seen: HTTP 500
  detail: absent
  reason: An invalid gateway entry is refused with 500.
- journey: bad_gateway
  cases: [custom_with_provider, standard_with_slug, hidden_tool, tool_permission]
  check: step2.refused
  seen: HTTP 500
  detail: MCP
  reason: An invalid gateway entry is refused with 500.
- journey: self_managed_slug
  check: step2.refused
  seen: HTTP 500
  detail: slug
  fixed: v0.117.0
  reason: A slug on a self-managed connection is refused with 500.
- journey: reserved_name
  check: step2.refused
  seen: HTTP 500
  detail: reserved
  reason: A reserved tool name is refused with 500.
- journey: reserved_name_secret
  check: step2.refused
  seen: HTTP 500
  detail: grep
  reason: A reserved tool name is refused with 500.
- journey: reserved_name_secret
  check: step4.refused
  seen: HTTP 500
  detail: grep_2
  reason: A code tool's missing secret is refused with 500.
- journey: each_provider_key
  check: turn1.status
  seen: HTTP 500
  detail: mistralai
  reason: A provider that is not its connection's is refused with 500.
- journey: each_choice
  check: turn1.status
  seen: HTTP 500
  detail: slug
  fixed: v0.117.0
  reason: A slug on a self-managed connection is refused with 500.
- journey: each_choice
  check: turn1.status
  seen: HTTP 500
  detail: Invalid tool
  reason: An invalid tool entry is refused with 500.
- journey: each_choice
  check: turn1.status
  seen: HTTP 500
  detail: Unknown platform op
  reason: An invalid tool entry is refused with 500.
- journey: each_choice
  check: turn1.status
  seen: HTTP 500
  detail: Invalid MCP
  reason: An invalid MCP server is refused with 500.
- journey: each_setting
  cases: [ask_for_a_connection]
  check: turn1.status
  seen: HTTP 500
  detail: ClientToolSpec
  fixed: v0.125.1
  reason: A reference to Agenta's own tool that asks for a connection is refused with 500.
- journey: unknown_provider
  cases: [tools_provider, tools_integrations, tools_integration, triggers_provider, triggers_integrations, triggers_integration, categories]
  check: step1.status
  seen: HTTP 500
  detail: operation_id
  reason: An outside provider or a connection that does not exist is answered with 500.
- journey: unknown_connection
  check: step1.status
  seen: HTTP 500
  detail: _connection
  reason: An outside provider or a connection that does not exist is answered with 500.
- journey: schedule_ended
  check: step2.status
  seen: HTTP 500
  detail: start_schedule
  reason: Starting a schedule whose window is over is refused with 500.

# Accepted, although the docs say that it is refused
- journey: unknown_key
  check: step2.refused
  seen: HTTP 200
  reason: An unknown top-level key is accepted.
- journey: commit_platform_tool
  check: step2.status
  seen: HTTP 200
  reason: A commit that holds a platform tool is accepted.
- journey: session_rename_body
  check: step2.status
  seen: HTTP 200
  detail: old-{{nonce}}
  reason: A rename whose body holds no name answers 200 and does nothing.

# Refused, although the docs say that it works
- journey: harness_pi_agenta
  check: turn1.status
  seen: HTTP 422
  detail: pi_agenta
  since: v0.114.4
  reason: The harness kind pi_agenta is refused.
- journey: model_name_connection
  check: turn1.status
  seen: HTTP 422
  detail: provider ''
  reason: A model's name is not split once the template has a connection.
- journey: section_extras
  check: step2.refused
  seen: HTTP 400
  detail: extras
  reason: The runner and sandbox sections are refused their extras.
- journey: section_extras
  check: step2.message
  seen: no "nowhere"
  detail: extras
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

# Approvals and steering
- journey: answer_twice
  check: step5.json/interaction/status
  seen: '"cancelled"'
  reason: An answer that is sent twice evicts the session, and runs its call again.
- journey: answer_twice
  check: step6.json/content
  seen: '"{{nonce}}-42\n{{nonce}}-42\n"'
  reason: An answer that is sent twice evicts the session, and runs its call again.
- journey: respond_unstarted
  check: step7.json/interaction/status
  seen: '"responded"'
  reason: An approval is used up although its run never starts.
- journey: second_message
  check: turn2.end
  seen: "error: Agent run failed: This operation was aborted"
  reason: A message that is sent during a turn is aborted.
- journey: same_call_twice
  check: step2.card
  seen: no card; ran
  reason: One approval also lets the same call run a second time.
- journey: stop_at_card
  check: step3.json/interaction/status
  seen: '"pending"'
  reason: Stop leaves the card at which its session waits pending.

# Secrets
- journey: shell_secrets
  check: step1.output
  seen: has "token:set"
  reason: The runner's token is set in the agent's shell.
- journey: shell_secrets
  check: secrets.hidden
  seen: a key in the stream
  detail: /output
  reason: A provider's key that the shell prints shows in the stream and in the spans.
- journey: shell_secrets
  check: secrets.hidden
  seen: a key in the spans
  detail: /attributes/
  reason: A provider's key that the shell prints shows in the stream and in the spans.

# Other
- journey: model_name_provider
  check: step2.sent/model
  seen: no match
  detail: /custom/
  reason: With llm.provider set, a custom connection's model reaches its provider as SLUG/custom/ID.
- journey: self_schedule
  check: trace.calls
  seen: a call traced with another output
  detail: '"content"'
  reason: A tool's empty result is shown as Pi's raw JSON.
- journey: project_isolation
  check: step3.sent/messages
  seen: has "first-{{nonce}}"
  reason: A session id that another project uses too gives its model that project's conversation.
- journey: project_isolation
  check: turn2.stream
  seen: no end within the limit of {{time}}
  intermittent: true
  reason: A session id that another project uses too gives its model that project's conversation.
- journey: agent_switch
  check: step6.output
  seen: has "own-{{nonce}}"
  reason: A warm session that goes on with another agent keeps the first one's files.
- journey: builtin_find
  check: step2.outcome
  seen: failed
  detail: "'--no-require-git'"
  since: v0.107.0
  reason: Pi's find passes a flag that the fd in the runner's image is too old for.
- journey: custom_permission
  check: step1.outcome
  seen: failed
  detail: declined
  reason: A denied client tool is shown as a failed call.
- journey: reference_tool
  check: step7.outcome
  seen: ran
  detail: refused
  reason: A denied reference or platform tool is shown as a successful call.
- journey: self_import
  check: step4.outcome
  seen: ran
  detail: refused
  reason: A denied reference or platform tool is shown as a successful call.
- journey: gateway_tools
  check: step4.outcome
  seen: ran
  detail: refused
  reason: A refused gateway tool is shown as a successful call.
- journey: reference_tool
  check: step6.output
  seen: no "old-{{nonce}}", has "new-{{nonce}}"
  reason: A reference tool's version is ignored, and the latest revision runs.
- journey: mcp_filter
  check: step2.outcome
  seen: ran
  detail: echoed-
  reason: An MCP server's list of tools to include is ignored.
- journey: mcp_filter
  check: step3.sent/tools
  seen: has "mcp__gate{{nonce}}__echo"
  reason: An MCP server's list of tools to include is ignored.
- journey: mcp_on_pi
  check: turn1.end
  seen: >-
    error: Agent run failed: User MCPs are not supported on the Pi harness (Pi delivers tools through
    its bundled extension, not MCP). Use the claude or codex harness for a user MCP server, or remove
    mcpServers.
  fixed: v0.119.0
  reason: An MCP server fails a run on Pi.
- journey: skill_files
  check: step3.output
  seen: no "-rwx"
  detail: "-rw-"
  reason: A skill's file is never made executable.

# Faults and upgrades
- journey: fault_in_call
  cases: [api_stop, redis_kill, runner_kill, runner_stop]
  check: turn3.end
  seen: "error: Agent run failed: This operation was aborted"
  reason: A turn that could not say that it has ended makes the next one abort.
- journey: fault_in_call
  cases: [api_stop, redis_kill]
  check: records.messages
  seen: an agent's message that is not stored
  reason: What a turn does while the API or Redis is away is never stored.
- journey: fault_in_call
  cases: [api_stop, redis_kill]
  check: records.calls
  seen: an outcome that is not stored
  reason: What a turn does while the API or Redis is away is never stored.
- journey: fault_in_call
  cases: [api_stop, redis_kill]
  check: records.endings
  seen: an ending that is not stored
  reason: What a turn does while the API or Redis is away is never stored.
- journey: fault_in_call
  cases: [api_stop, redis_kill]
  check: trace.stored
  seen: no such trace
  reason: What a turn does while the API or Redis is away is never stored.
- journey: fault_after_answer
  cases: [api_stop, redis_kill, runner_kill, runner_stop]
  check: turn3.end
  seen: "error: Agent run failed: This operation was aborted"
  reason: A turn that could not say that it has ended makes the next one abort.
- journey: fault_after_answer
  cases: [api_stop, redis_kill]
  check: records.messages
  seen: an agent's message that is not stored
  reason: What a turn does while the API or Redis is away is never stored.
- journey: fault_after_answer
  cases: [api_stop, redis_kill]
  check: records.calls
  seen: an outcome that is not stored
  reason: What a turn does while the API or Redis is away is never stored.
- journey: fault_after_answer
  cases: [api_stop, redis_kill]
  check: records.endings
  seen: an ending that is not stored
  reason: What a turn does while the API or Redis is away is never stored.
- journey: fault_after_answer
  cases: [api_stop, redis_kill]
  check: trace.stored
  seen: no such trace
  reason: What a turn does while the API or Redis is away is never stored.
- journey: fault_at_card
  cases: [runner_kill, runner_stop]
  check: interactions.settled
  seen: a card that was approved is cancelled
  reason: A card that a new runner gets the answer to is stored as cancelled.
- journey: upgrade_card
  cases: [approved]
  check: interactions.settled
  seen: a card that was approved is cancelled
  reason: A card that a new runner gets the answer to is stored as cancelled.
- journey: upgrade_card
  cases: [refused]
  check: interactions.settled
  seen: a card that was denied is cancelled
  reason: A card that a new runner gets the answer to is stored as cancelled.

# What is stored. With no `journey`, an entry holds in every one, and its `trials` show whether it
# is mended.
- check: records.endings
  seen: no error and no ending for a turn that failed at its start
  trials: ["scripted::sandbox_strict"]
  reason: A turn that fails before its agent starts leaves no error in the records.
- check: trace.filed
  seen: spans in an earlier turn's trace
  trials: ["scripted::chat"]
  reason: A warm session files its later turns' spans under its first turn's trace.
- check: trace.filed
  seen: no spans of a run that was given up at a pause
  trials: ["scripted::client_tool"]
  reason: Pi's spans are lost when a pause is not resumed in place.
- check: trace.tokens
  seen: only the tokens since a rebuilt session
  trials: ["scripted-claude::mcp_ask"]
  reason: Claude's tokens are lost when a pause is not resumed in place.
- check: trace.stored
  seen: stored in another project
  intermittent: true
  reason: Of two turns that end together, one's trace can be stored in the other's project.
- check: trace.total
  seen: no tokens
  trials: ["scripted::chat"]
  reason: A streamed turn's trace counts no tokens.
- check: trace.total
  seen: the tokens of a warm session's earlier turns too
  since: v0.114.0    # the runner of v0.113.0 does it too, but the entry above hides it there
  trials: ["scripted::revision_warm"]
  reason: A warm session's turn is charged the tokens of its earlier turns too.
