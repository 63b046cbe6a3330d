# The ledger: Agenta's past regressions that the suite catches. Each row's check is broken on the
# `bad` release, where `seen` is what it saw, and holds on the `good` one. tests/ledger holds both
# transcripts, less paths, stack traces, schemas and Agenta's words to the model, and with long runs
# of one letter shortened.

- number: 5412
  area: mounts
  says: A mount refused file names with brackets, signs or letters outside ASCII.
  bad: v0.105.6
  good: v0.105.7
  journey: mount_file_names
  check: step3.status
  seen: HTTP 422

- area: approvals
  says: Of two calls in one message, both approved, the first never got its result.
  bad: v0.105.9
  good: v0.106.0
  journey: approval_parallel_both
  check: step1.outcome
  seen: no outcome

- number: 5477
  area: steering
  says: Stop did not end a running turn.
  bad: v0.105.9
  good: v0.106.0
  journey: stop
  check: turn1.end
  seen: it ran to its end

- area: sessions
  says: A session that was ended and then resumed was missing from the list.
  bad: v0.105.9
  good: v0.106.0
  journey: session_revive
  check: step7.json/streams/*/id
  seen: '[]'

- area: records
  says: The records of two turns read back mixed together.
  bad: v0.105.9
  good: v0.106.0
  journey: record_order
  check: step6.json/records/*/attributes/text
  seen: '["third","first","second"]'

- number: 5482
  area: mounts
  says: An exported archive held an empty file that hid the agent's own folder.
  bad: v0.106.0
  good: v0.106.1
  journey: mount_export
  check: step6.json/agent-files
  seen: a value at /agent-files

- number: 5575
  area: refusals
  says: The refusal of any sandbox had the error type of the local one.
  bad: v0.106.1
  good: v0.106.2
  journey: sandbox_refusal_type
  check: step1.json/status/type
  seen: no "sandbox-provider-not-allowed"

- number: 5590
  area: tools
  says: An agent saved with an empty tool list had no tools at all.
  bad: v0.106.2
  good: v0.107.0
  journey: rule_deny
  check: turn1.offered
  seen: missing read, bash, edit, write, grep, find, ls

- number: 5593
  area: approvals
  says: A card that was answered with the decision alone resumed nothing.
  bad: v0.106.2
  good: v0.107.0
  journey: decision_alone
  check: step4.status
  seen: HTTP 500

- number: 5615
  area: attachments
  says: A message with an image and no text failed the turn.
  bad: v0.106.2
  good: v0.107.0
  journey: image_only
  check: turn1.end
  seen: 'error: Agent run failed: No user message to send (prompt/messages empty).'

- number: 5797
  area: tools
  says: A workflow that failed as a tool was shown as a successful call.
  bad: v0.109.1
  good: v0.110.0
  journey: reference_tool_failure
  check: step4.outcome
  seen: ran

- area: approvals
  says: A template change that came with an approval never took effect.
  bad: v0.109.1
  good: v0.110.0
  journey: approval_template_change
  check: step3.sent/system
  seen: no "new-{{nonce}}", has "old-{{nonce}}"

- number: 5750
  area: revisions
  says: A variant's first commit was saved without its data.
  bad: v0.109.1
  good: v0.110.0
  journey: commit_first
  check: step4.json/workflow_revision/data/parameters/agent/instructions/agents_md
  seen: nothing at /workflow_revision/data/parameters/agent/instructions/agents_md

- area: credentials
  says: The vault's refusal of a malformed secret repeated its key.
  bad: v0.109.1
  good: v0.110.0
  journey: vault_refusal
  check: step1.json/detail/0/input
  seen: a value at /detail/0/input

- area: steering
  says: A message right after Stop failed, as the stopped turn took down the directory that they shared.
  bad: v0.109.1
  good: v0.110.0
  journey: steer
  check: turn2.end
  seen: 'error: Agent run failed: Internal agent error: Internal error: Cannot call write after a stream was destroyed'

- area: self_edit
  says: A new revision with the very same template cost a session its warm sandbox.
  bad: v0.109.1
  good: v0.110.0
  journey: revision_warm
  check: step7.json/turns/sandbox_id={{sandbox}}
  seen: a count of 1

- area: self_edit
  says: The model was told that a platform tool had failed, and not why.
  bad: v0.109.1
  good: v0.110.0
  journey: platform_tool_failure
  check: step4.told
  seen: no "not found"

- area: revisions
  says: A saved agent that was invoked by reference ran as the default agent, whose provider had no key.
  bad: v0.110.0
  good: v0.111.0
  journey: by_reference
  check: turn1.status
  seen: HTTP 500

- number: 5687
  area: approvals
  says: A card that was approved through the API did not carry the run on.
  bad: v0.110.0
  good: v0.111.0
  journey: respond
  check: step6.json/records/record_type=tool_result
  seen: a count of 0, no "{{nonce}}-42"

- number: 5688
  area: sessions
  says: A finished session was still listed as running.
  bad: v0.110.0
  good: v0.111.0
  journey: session_of_agent
  check: step8.json/streams/0/flags/is_running
  seen: 'true'

- area: sessions
  says: A late heartbeat of a displaced turn was taken for the current turn's.
  bad: v0.110.0
  good: v0.111.0
  journey: session_heartbeat
  check: step7.json/is_current_turn
  seen: 'true'

- number: 5902
  area: credentials
  says: A provider with no key in the vault was reported as having several, with a 500.
  bad: v0.111.0
  good: v0.112.1
  journey: empty_vault
  check: step2.refused
  seen: HTTP 500

- number: 5811
  area: limits
  says: A tool's result reached the model whole, up to a megabyte.
  bad: v0.111.0
  good: v0.112.1
  journey: large_tool_result
  check: step3.told
  seen: has "tail-{{nonce}}"

- area: records
  says: A record over 64 KiB lost everything, even its type and its call's id.
  bad: v0.111.0
  good: v0.112.1
  journey: record_large
  check: step4.json/record/attributes
  seen: 'no {"type":"tool_result","id":"large"}'

- area: revisions
  says: Renaming an agent wiped its flags, so that it left the list of agents.
  bad: v0.111.0
  good: v0.112.1
  journey: workflow_rename
  check: step3.json/workflow/flags/is_application
  seen: nothing at /workflow/flags/is_application

- area: sessions
  says: A title of spaces replaced a session's title.
  bad: v0.111.0
  good: v0.112.1
  journey: session_title
  check: step3.status
  seen: HTTP 200

- area: sessions
  says: A page size of 0 listed every session.
  bad: v0.111.0
  good: v0.112.1
  journey: session_list
  check: step10.status
  seen: HTTP 200

- area: credentials
  says: A connection that did not exist was refused with 500.
  bad: v0.112.1
  good: v0.112.2
  journey: no_credential
  check: step2.refused
  seen: HTTP 500

- number: 5991
  area: sessions
  says: A session that was started without the web app had no title.
  bad: v0.112.1
  good: v0.112.2
  journey: session_of_agent
  check: step8.json/streams/0/name
  seen: no "first-{{nonce}}"

- area: tracing
  says: A trace's output was a list of raw events, and not the reply.
  bad: v0.112.1
  good: v0.112.2
  journey: trace_output
  check: step3.json/spans/span_type=workflow/0/attributes/ag/data/outputs
  seen: not a text

- area: errors
  says: An image that the provider could not read gave the user raw JSON.
  bad: v0.112.1
  good: v0.112.2
  journey: provider_advice
  check: step5.error
  seen: has "invalid_request_error"

- number: 6085
  area: records
  says: A record that was sent twice made the worker drop its whole batch.
  bad: v0.112.2
  good: v0.112.3
  journey: record_twice
  check: step8.json/records/record_type=tool_call/*/attributes/text
  seen: '["early"]'

- area: limits
  says: An agent whose tool definitions passed 128 KiB could not start.
  bad: v0.112.2
  good: v0.112.3
  journey: large_tool_definitions
  check: turn1.end
  seen: 'error: Agent run failed: spawn E2BIG'

- number: 5711
  area: tracing
  says: Tokens from the provider's cache were priced as fresh ones.
  bad: v0.112.2
  good: v0.112.3
  journey: trace_cost
  check: step4.json/spans/span_name=cached/0/attributes/ag/metrics/costs/incremental/total
  seen: not at most 0.008
