# Promises that real releases break. An entry excuses one check with one wrong value, and nothing else in its journey.
# `detail` is a word of the message that a rewording would keep. `fixed` is set only where a release or its `agenta`
# package showed the mend.
#
# A comment gives the cause, as it was read in Agenta's source. Each defect was seen on v0.113.0 unless its entry says
# otherwise, and a release that is not named was not tried. "0.125.1" is the agent handler of that `agenta` package,
# with an older API and runner. The promises come from docs newer than v0.113.0, so some may be kept by now.

## Failures that the client never hears of

# The provider answers the request after the call with 400, and the stream finishes with `stop`. The runner looks for
# Pi's error only when a turn has no text and no call (run-turn.ts). Also on v0.106.2, v0.107.0 and 0.125.1.
- journey: provider_error_after_tool
  check: step3.error
  seen: no error
  reason: A provider's failure after a tool call is swallowed.

# The cause is the same. The reply is half a word and Pi's line `Retrying (attempt 1/3…`.
- journey: cut_answer
  check: step2.error
  seen: no error
  reason: An answer that the provider cuts off ends the turn as a success.

# The service reports "no output" only if it sent no content, and counts its own `data-agent-status` frames as content
# (vercel/stream.py). Also on 0.125.1, and not on v0.107.0.
- journey: empty_answer
  check: step2.error
  seen: no error
  since: v0.113.0
  reason: An empty answer on a session's first turn ends with no error.

# After a new key or `append_system` the model gets only the newest message, although /run carries them all. The
# runner takes Pi's acceptance of the old session id as proof that its history was loaded
# (harness-session-lifecycle.ts), but that history was on the mount.
- journey: history_restart
  check: step4.sent/messages
  seen: no "first-{{nonce}}"
  unless: [store]
  reason: With no object store, a restarted Pi session forgets the conversation.

# The first of two parallel calls does not run, but ends in DEFERRED_NOT_EXECUTED and not as denied. It takes load,
# such as the whole suite with `--repeat 5` on two cores. docs/agenta-defects.md has the race.
- journey: approval_parallel
  check: step1.outcome
  seen: no outcome
  intermittent: true
  reason: The next call's card can overtake a refusal, which the client then never sees.

## A client's mistake, answered with 500

# Each message names the mistake correctly, but the errors carry no status, and normalizer.py gives such an error 500.
# The docs promise 400 for an unknown policy, and the gate asks for any 4xx for the rest. This one is also on
# v0.106.2, v0.107.0 and 0.125.1.
- journey: bad_policy
  check: step2.refused
  seen: HTTP 500
  detail: allow_writes
  reason: An unknown policy is refused with 500.

# Also on v0.107.0.
- journey: bad_harness
  check: step2.refused
  seen: HTTP 500
  detail: nonesuch
  fixed: v0.114.4
  reason: An unknown harness kind is refused with 500.

# This and the next are also on v0.107.0 and 0.125.1.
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

# This and the next are also on 0.125.1.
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

# Seen only on 0.125.1.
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

# Also on v0.107.0 and 0.125.1.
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

# Also on 0.125.1.
- journey: reserved_name_secret
  check: step4.refused
  seen: HTTP 500
  detail: grep_2
  reason: A code tool's missing secret is refused with 500.

# An example is `mistralai`, which the vault stores as `mistral`.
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

# platform/workflow.py makes `__ag__request_connection` a client tool, which GatewayToolResolution does not take.
- journey: each_setting
  cases: [ask_for_a_connection]
  check: turn1.status
  seen: HTTP 500
  detail: ClientToolSpec
  fixed: v0.125.1
  reason: A reference to Agenta's own tool that asks for a connection is refused with 500.

# core/gateway raises errors of its own, and the routers catch only their namesakes in core/tools and core/triggers.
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

# triggers/router.py does not catch TriggerScheduleInvalid there.
- journey: schedule_ended
  check: step2.status
  seen: HTTP 500
  detail: start_schedule
  reason: Starting a schedule whose window is over is refused with 500.

## Accepted, although the docs say that it is refused

# By Agenta's source each of these three is meant, so its docs may be what is wrong. dtos.py checks the keys only
# within `harness`, `runner` and `sandbox`, so a policy of `deny` under `runer` is lost. Also on v0.106.2, v0.107.0
# and 0.125.1.
- journey: unknown_key
  check: step2.refused
  seen: HTTP 200
  reason: An unknown top-level key is accepted.

# workflows/service.py checks only the commits that an agent makes itself.
- journey: commit_platform_tool
  check: step2.status
  seen: HTTP 200
  reason: A commit that holds a platform tool is accepted.

# Each field of SessionStreamHeaderEdit is optional, and other keys are ignored. Agenta's issue 6214.
- journey: session_rename_body
  check: step2.status
  seen: HTTP 200
  detail: old-{{nonce}}
  reason: A rename whose body holds no name answers 200 and does nothing.

## Refused, although the docs say that it works

# It should run as `pi_core`. dtos.py keeps the spelling, and capabilities.py has no entry for it.
- journey: harness_pi_agenta
  check: turn1.status
  seen: HTTP 422
  detail: pi_agenta
  since: v0.114.4
  reason: The harness kind pi_agenta is refused.

# Beside a `connection`, dtos.py passes `provider/model` on as a map, and ModelRef.coerce splits only a string. Also
# on 0.125.1.
- journey: model_name_connection
  check: turn1.status
  seen: HTTP 422
  detail: provider ''
  reason: A model's name is not split once the template has a connection.

# dtos.py allows `extras` only in `harness`. Also on 0.125.1.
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

# run-plan.ts refuses the type.
- journey: code_tool
  check: turn1.end
  seen: "error: Agent run failed: Code tools are not supported by the sidecar."
  reason: A code tool fails the run.

# run-plan.ts refuses this and the next, whatever the `enforcement`.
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

## Approvals and steering

# A card is approved, its call runs, and the next call raises a card. A second tab then posts the same answer again.
# That request has no decision for the waiting card, so session-coordinator.ts evicts the session (Agenta's issue
# 5596) and rebuilds it. There the old approval looks unused, and the first call runs again with no new card.
- journey: answer_twice
  check: step5.json/interaction/status
  seen: '"cancelled"'
  reason: An answer that is sent twice evicts the session, and runs its call again.
- journey: answer_twice
  check: step6.json/content
  seen: '"{{nonce}}-42\n{{nonce}}-42\n"'
  reason: An answer that is sent twice evicts the session, and runs its call again.

# With the model's key gone from the vault, /respond answers 200, nothing runs, and the card takes no further answer.
# respond_interaction marks the card before it queues the run, and nothing unmarks it (Agenta's issue 5592). From
# v0.121.0 the answer is delivered again, and the journey is skipped.
- journey: respond_unstarted
  check: step7.json/interaction/status
  seen: '"responded"'
  reason: An approval is used up although its run never starts.

# It should take over, as it does after Stop. The old turn holds the lock, so the API answers the new one's first
# heartbeat with `is_current_turn: false` (streams/service.py). The runner aborts it, which still evicts the old
# sandbox, so the first turn's stream has no end within 180 s. From v0.115.0 such a message is refused by design, and
# the journey is skipped.
- journey: second_message
  check: turn2.end
  seen: "error: Agent run failed: This operation was aborted"
  reason: A message that is sent during a turn is aborted.

# In a warm session, run-turn.ts answers the waiting call directly, and leaves the same decision unused among those
# that later calls of that invoke may take.
- journey: same_call_twice
  check: step2.card
  seen: no card; ran
  reason: One approval also lets the same call run a second time.

# Stop's branch in streams/service.py frees the session's locks and touches no interaction. Only a new message or the
# session's end cancels the card. Agenta's issue 6315.
- journey: stop_at_card
  check: step3.json/interaction/status
  seen: '"pending"'
  reason: Stop leaves the card at which its session waits pending.

## Secrets

# On the local sandbox the shell inherits the runner's variables, and daemon.ts blanks only the sandbox providers'
# keys.
- journey: shell_secrets
  check: step1.output
  seen: has "token:set"
  reason: The runner's token is set in the agent's shell.

# The runner masks it in the records (persist.ts) but not in the events that it streams, and Pi's extension exports
# its own spans unmasked.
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

## Other

# selected_model_id in platform/connections.py looks the model up with the provider in front of it, finds nothing, and
# passes the name on whole. Agenta's pull request 6179.
- journey: model_name_provider
  check: step2.sent/model
  seen: no match
  detail: /custom/
  reason: With llm.provider set, a custom connection's model reaches its provider as SLUG/custom/ID.

# pi-acp prints the whole result when it has no text (toolResultToText).
- journey: self_schedule
  check: trace.calls
  seen: a call traced with another output
  detail: '"content"'
  reason: A tool's empty result is shown as Pi's raw JSON.

# The runner finds Pi's earlier session by session id and harness alone (session-continuity.ts), and Pi loads it, from
# the first project's mount, for the other project's model. If the runner evicts the first session meanwhile, the
# second one's turn never ends.
- journey: project_isolation
  check: step3.sent/messages
  seen: has "first-{{nonce}}"
  reason: A session id that another project uses too gives its model that project's conversation.
- journey: project_isolation
  check: turn2.stream
  seen: no end within the limit of {{time}}
  intermittent: true
  reason: A session id that another project uses too gives its model that project's conversation.

# The agent's id is not among what configFingerprint compares (session-identity.ts), so the sandbox and its mounts are
# used again. Agenta's pull request 6398.
- journey: agent_switch
  check: step6.output
  seen: has "own-{{nonce}}"
  reason: A warm session that goes on with another agent keeps the first one's files.

# Pi passes that flag outside a git repository, and the runner's Dockerfile.gh installs Debian 12's fd 8.6.0.
- journey: builtin_find
  check: step2.outcome
  seen: failed
  detail: "'--no-require-git'"
  since: v0.107.0
  reason: Pi's find passes a flag that the fd in the runner's image is too old for.

# It does not run. tools/relay.ts returns an error that says the user declined.
- journey: custom_permission
  check: step1.outcome
  seen: failed
  detail: declined
  reason: A denied client tool is shown as a failed call.

# It does not run, nor does a refused gateway tool. Pi's extension returns the refusal as an ordinary output
# (extensions/agenta.ts).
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

# tools/router.py puts the version on the workflow's reference, and fetch_workflow_revision selects only by the
# revision's.
- journey: reference_tool
  check: step6.output
  seen: no "old-{{nonce}}", has "new-{{nonce}}"
  reason: A reference tool's version is ignored, and the latest revision runs.

# Seen with `--cell scripted-claude`. The runner reads only `policy.permission` (runtime-policy.ts), and
# claude_settings.py writes no rule for the list.
- journey: mcp_filter
  check: step2.outcome
  seen: ran
  detail: echoed-
  reason: An MCP server's list of tools to include is ignored.
- journey: mcp_filter
  check: step3.sent/tools
  seen: has "mcp__gate{{nonce}}__echo"
  reason: An MCP server's list of tools to include is ignored.

# run-plan.ts refuses it.
- journey: mcp_on_pi
  check: turn1.end
  seen: >-
    error: Agent run failed: User MCPs are not supported on the Pi harness (Pi delivers tools through
    its bundled extension, not MCP). Use the claude or codex harness for a user MCP server, or remove
    mcpServers.
  fixed: v0.119.0
  reason: An MCP server fails a run on Pi.

# Beside `executable` and `allow_executable_files`, skills.ts wants a policy, which defaults to `deny` and which
# run-plan.ts never passes.
- journey: skill_files
  check: step3.output
  seen: no "-rwx"
  detail: "-rw-"
  reason: A skill's file is never made executable.

## Faults and upgrades

# Only a turn's last heartbeat frees the session's `running` lock, and it is sent once (alive.ts). `heartbeat` in
# streams/service.py takes the lock's holder for a live turn, and tells the new one to stop. That lasts until the
# API's sweep, five to six minutes after the last heartbeat.
- journey: fault_in_call
  cases: [api_stop, redis_kill, runner_kill, runner_stop]
  check: turn3.end
  seen: "error: Agent run failed: This operation was aborted"
  reason: A turn that could not say that it has ended makes the next one abort.

# The client gets the whole answer, and a reload shows none of it. With no API, the runner drops a record after six
# tries in three seconds (persist.ts). With no Redis, the API answers `ok` although publish_record has failed
# (sessions/router.py).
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

# Its call runs all the same. Each turn cancels the session's open cards, and spares only those that this runner holds
# in its memory (inBandAnswerTokens in server.ts).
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

## What is stored. With no `journey`, an entry holds in every one, and its `trials` show whether it is mended.

# A reload shows the user's message alone. When acquireEnvironment fails, session-coordinator.ts returns `{ok: false}`
# and emits no event, and server.ts stores an error only for a run that throws. By its source, v0.122 stores both.
- check: records.endings
  seen: no error and no ending for a turn that failed at its start
  trials: ["scripted::sandbox_strict"]
  reason: A turn that fails before its agent starts leaves no error in the records.

# Pi's parent span comes from TRACEPARENT, which is set when its process starts (pi-assets.ts) and read once
# (extensions/agenta.ts).
- check: trace.filed
  seen: spans in an earlier turn's trace
  trials: ["scripted::chat"]
  reason: A warm session files its later turns' spans under its first turn's trace.

# That is after a client tool, a new message in place of an answer, or a rebuilt session. The extension sends them
# only at `agent_end` (extensions/agenta.ts), and the runner ends the paused Pi before that.
- check: trace.filed
  seen: no spans of a run that was given up at a pause
  trials: ["scripted::client_tool"]
  reason: Pi's spans are lost when a pause is not resumed in place.

# The counts come only with the result of Claude's prompt, and a prompt that is given up at a pause has none
# (usage.ts).
- check: trace.tokens
  seen: only the tokens since a rebuilt session
  trials: ["scripted-claude::mcp_ask"]
  reason: Claude's tokens are lost when a pause is not resumed in place.

# Its inputs and outputs go with it. OTLPExporter._export in the SDK's tracing/exporters.py puts the project's key on
# one HTTP session that all exports share, and then sends from a new thread. By then the next export may have changed
# the key. The code is the same in 0.125.1.
- check: trace.stored
  seen: stored in another project
  intermittent: true
  reason: Of two turns that end together, one's trace can be stored in the other's project.

# The model's own spans count them. record_usage writes to the current span, but vercel/sse.py pulls each frame in a
# new task, which has none. With AGENTA_AGENT_SSE_KEEPALIVE_SECONDS=0 the total is right, though only for an agent
# with custom tools: the runner makes the folder for Pi's usage file only for those (workspace.ts).
- check: trace.total
  seen: no tokens
  trials: ["scripted::chat"]
  reason: A streamed turn's trace counts no tokens.

# The runner never sets runUsage back (otel.ts). That shows once a handler records the tokens, as that of 0.125.1
# does. The branches just before v0.114.0 count each turn alone, but which release took that up is not known.
- check: trace.total
  seen: the tokens of a warm session's earlier turns too
  since: v0.114.0    # the runner of v0.113.0 does it too, but the entry above hides it there
  trials: ["scripted::revision_warm"]
  reason: A warm session's turn is charged the tokens of its earlier turns too.
