# What Agenta promises. A journey lists the ids that it proves; `uncovered` says why none does.

# Reaching a deployment
- id: access.health
  says: The API and the services share one origin, and each has a health route.
- id: access.key
  says: A wrong or missing API key gets 401 and a reason.
- id: access.trailing_slash
  says: An API route answers with and without its last slash.
- id: access.throw_away
  says: The admin key makes and removes an account with a project and a key.
  uncovered: >-
    The gate does this itself around a run that has only the admin key, and blocks the run if it
    cannot.
- id: stream.shape
  says: A turn is a UI message stream that opens, finishes once and is closed.
- id: stream.reasoning
  says: A model's reasoning is streamed and stored apart from its reply.
- id: stream.keepalive
  says: A silent stream carries a comment every 15 seconds.
  uncovered: Journeys see frames, not comments. `long_turn` shows only that a silent stream lasts.

# The API as a whole
- id: api.document
  says: The API describes itself in an OpenAPI document.
- id: api.read_back
  says: What was written reads back by each route that gives its kind.
- id: api.projects_apart
  says: A project's key neither reads nor changes what another project holds.
- id: api.enums
  says: Each choice in a template or a secret works, or is refused with 4xx.

# Schedules and triggers
- id: triggers.schedule
  says: A schedule is stored, found, changed, stopped, started and deleted.
- id: triggers.subscription
  says: A subscription is stored, found, changed, stopped, started and deleted.
- id: triggers.refusals
  says: A schedule or a subscription that could never run is refused.
- id: triggers.unconnected
  says: The routes for outside providers refuse what has no connection, and escape what they repeat.
- id: triggers.platform_tools
  says: An agent makes and manages its own schedules with platform tools.

# Pi's built-in tools
- id: builtins.offered
  says: Every Pi run offers the seven built-ins, whatever the tool list and the rules say.
- id: builtins.work
  says: Each of read, bash, edit, write, grep and ls does its work.
- id: builtins.find
  says: The find tool runs with no card, and lists the files that fit its pattern.
- id: builtins.shell
  says: The agent can run a shell command on Pi and on Claude.
- id: builtins.codex
  says: Codex runs shell commands and keeps its files.
  uncovered: Codex wraps each command in a shell of its own, and no Codex was at hand to fit a journey to.
- id: tools.platform
  says: On Claude and Codex, a platform tool is offered and runs.
- id: tools.platform_card
  says: On Claude and Codex, a platform tool under ask runs only once its card is approved.
- id: builtins.beside_custom
  says: A custom tool is added to the built-ins and displaces none.
- id: builtins.run_field
  says: The tools field of /run lists the seven for Pi and is empty for other harnesses.
- id: legacy.ignored
  says: Old builtin entries and bare strings in the tool list are accepted and change nothing.
- id: legacy.permission
  says: A permission on an old builtin entry has no effect.
- id: legacy.saved
  says: A saved revision keeps its old builtin entries as written.
- id: legacy.not_seeded
  says: The template that a new agent starts from has no builtin entries.

# Policies and rules
- id: policy.default
  says: With no policy set, the policy is allow_reads.
- id: policy.allow_reads
  says: Under allow_reads, read-only tools run and the others ask.
- id: policy.allow
  says: Under allow, a call with no rule runs.
- id: policy.ask
  says: Under ask, a call with no rule raises a card.
- id: policy.deny
  says: Under deny, a call with no rule is refused.
- id: rules.allow
  says: An allow rule runs its tool with no card.
- id: rules.ask
  says: An ask rule raises a card for its tool.
- id: rules.deny
  says: A deny rule refuses its tool.
- id: rules.denial_is_quiet
  says: A denied call is shown, raises no card, does nothing, and lets the turn finish.
- id: rules.precedence
  says: Deny outranks ask, and ask outranks allow.
- id: rules.case
  says: A rule names a built-in in any letter case.
- id: rules.exact_names
  says: A rule names any other tool in its exact letter case.
- id: rules.prefix
  says: A prefix rule tests only how the call's first string argument starts.
- id: rules.prefix_case
  says: The prefix itself is case-sensitive.

# Approvals
- id: approvals.approve
  says: An approved call runs exactly once.
- id: approvals.once
  says: An approval covers one call, not the tool.
- id: approvals.refuse
  says: A refused call never runs.
- id: approvals.warm
  says: A warm session takes an answer without being rebuilt.
- id: approvals.rebuilt
  says: A rebuilt session honours the answer in the history.
- id: approvals.parallel
  says: Gated calls made together each get a card and their own answer.
- id: approvals.interim
  says: A call that waits for another's card gets its real outcome later.
- id: approvals.always_allow
  says: Moving a tool to the allow list ends its cards until the rule is removed.
- id: approvals.template_change
  says: A template change that comes with an approval holds from the next turn.
- id: approvals.told
  says: The model is told which call was refused, and gets none of its output.
- id: approvals.outside
  says: A card that is approved through the API carries the run on, and takes one answer only.
- id: approvals.outside_refuse
  says: >-
    A card that is refused through the API stays refused, and the run goes on without its call.
- id: approvals.outside_rebuilt
  says: An answer through the API rebuilds a lost session from its records, with the card's template.
- id: approvals.decision_alone
  says: A request with the decision and no history resumes the run.
- id: approvals.twice
  says: An answer that is sent twice runs its call once, and disturbs no later card.
- id: approvals.not_used_up
  says: Before v0.121.0, an approval whose run cannot start can be given again.
- id: approvals.redelivered
  says: From v0.121.0, an approval whose run cannot start is kept, and delivered again.
  uncovered: No API that we could run has it.
- id: approvals.abandoned
  says: A card that a new message overtakes is cancelled, and takes no answer.
- id: approvals.settlement
  says: A stored card is settled once, in the way that its kind allows.
- id: approvals.always_allow_editor
  says: The web app's "Always allow" adds the tool to the allow list and takes it off the others.
  uncovered: The web editor makes this change in the browser, which the gate does not drive.
- id: approvals.new_message
  says: A new message sent over an open card is served, and the call does not run.

# Custom tools
- id: tools.types
  says: >-
    A tool entry has a known type and a valid permission. The per-action gateway type is still read.
- id: tools.client
  says: A client tool pauses the turn with no card, and its result goes to the model.
- id: tools.render
  says: A tool's render hint reaches the client.
- id: tools.own_permission
  says: A custom tool's own permission outranks the rules and the policy.
- id: tools.client_ignores_rules
  says: Only its own deny or the policy deny refuses a client tool.
- id: tools.reserved_name
  says: No custom tool may have a built-in's name, in any letter case or on any harness.
- id: tools.reserved_name_first
  says: A reserved name is reported ahead of a missing secret.
- id: tools.unknown
  says: A call of a tool that does not exist fails, and the turn goes on.
- id: tools.code
  says: A code tool runs its script.
- id: tools.reference
  says: A reference tool is offered under its slug and runs the pinned revision, or else the latest.
- id: tools.reference_failure
  says: A workflow that fails as a tool is a failed call, and the model is told why.
- id: tools.reference_fields
  says: >-
    A reference tool has an environment only and always with ref_by environment, and a version only
    with ref_by variant.
- id: tools.reference_environment
  says: A reference tool with ref_by environment runs the revision deployed there.
- id: tools.agenta_tools
  says: An agenta_tools entry offers the platform tools that it lists, each set to allow or to ask.
- id: tools.agenta_tools_shape
  says: A template has at most one agenta_tools entry, which denies no tool.
  uncovered: The 0.125.1 handler refuses both mistakes with 500, so a journey would have passed nowhere.
- id: tools.gateway_twice
  says: Two gateway connections for one provider and integration are refused.
- id: tools.gateway_slug
  says: A gateway tool needs a connection of its own project that is signed in and not revoked.
- id: tools.gateway_call
  says: Gateway tools call their integration, as their permissions allow.
- id: tools.gateway_catalog
  says: The catalogs list the provider's integrations, actions and events, page by page.
- id: tools.gateway_discovery
  says: A use case finds its tool or its event, and says whether the project is connected for it.

# Failures
- id: errors.tool
  says: A tool's failure is shown as that call's error, and the turn goes on.
- id: errors.provider
  says: A provider's failure reaches the client as one error.
- id: errors.whole_message
  says: A provider's message of up to 300 characters is not cut.
- id: errors.advice
  says: An unreadable image and an empty account are explained in Agenta's words, and not the provider's.
- id: errors.data_frame
  says: A failed run also sends its error in a data-agent-error frame.
- id: errors.provider_after_tool
  says: A provider's failure after a tool call reaches the client as one error.
- id: errors.cut_answer
  says: A model answer that breaks off reaches the client as an error.
- id: errors.empty_answer
  says: An empty model answer reaches the client as one error.

# Sessions
- id: sessions.chat
  says: The agent answers a message, and the next one.
- id: sessions.history
  says: A session that is new to the runner is rebuilt from the history in the request.
- id: sessions.history_restart
  says: A session whose harness is restarted still knows the conversation.
- id: sessions.warm
  says: A warm session serves the next turn, with its history, without being rebuilt.
- id: sessions.directory
  says: A session keeps its own working directory from turn to turn.
- id: sessions.isolation
  says: Concurrent conversations share no files or messages.
- id: sessions.template_change
  says: A changed template holds from the next turn.
- id: sessions.rotate
  says: A key changed in the vault is used from the next turn.
- id: sessions.store_remount
  says: The working directory returns from the object store after the session is evicted.
- id: sessions.runner_replaced
  says: A session outlives its runner.
- id: sessions.park
  says: A Daytona sandbox that was stopped while idle resumes.

# Faults and upgrades
- id: faults.ends
  says: A turn that meets a fault ends with a result or an error.
- id: faults.once
  says: No fault makes a call run twice, or run without its approval.
- id: faults.kept
  says: A session's history and stored files outlast a fault.
- id: faults.served
  says: Once a part is back, a session's next message is served.
- id: faults.card
  says: A card that is open at a fault can still be answered, or is cancelled.
- id: faults.not_running
  says: A turn whose runner has died stops counting as running.
- id: faults.backlog
  says: A worker that lags loses no card and no answer.
- id: faults.grace
  says: A part that is asked to stop does so within its grace.
- id: upgrades.sessions
  says: A session keeps its history, records, files and attachments through an upgrade.
- id: upgrades.cards
  says: A card or a client tool that waits during an upgrade takes its answer afterwards.
- id: upgrades.saved
  says: Saved agents, legacy templates and vault keys work after an upgrade.
- id: upgrades.mixes
  says: Built-in tools and rules work while an upgrade rolls from part to part.

# The sessions API
- id: sessions.title
  says: A session's title is set and cleared, and is never only spaces.
- id: sessions.first_title
  says: A session with no title is named after its first message, with no web app.
- id: sessions.list
  says: Sessions are searched by title, and paged in order of their last activity.
- id: sessions.filters
  says: Sessions are filtered by id and liveness, counted, and shown with their last message.
- id: sessions.of_agent
  says: A saved agent's sessions are found by that agent.
- id: sessions.turns
  says: Each turn has a row, numbered in order, with its end.
- id: sessions.liveness
  says: A session is listed as running only while its newest turn runs.
- id: sessions.one_turn
  says: A second turn is refused while one holds the session.
- id: sessions.revive
  says: A session that was ended is listed again when it is resumed.
- id: sessions.archive
  says: An archived session is hidden until it is restored or used.
- id: sessions.delete
  says: A deleted session is in no list, and its attachments are gone.
- id: sessions.watch
  says: A watcher of a session or a project is told of each change.
  uncovered: >-
    The watch routes are streams that never end, and a request step reads an answer to its end.
- id: sessions.triggers
  says: A schedule starts a session, which is listed with its origin.
- id: sessions.subscriptions
  says: So does a subscription's event, once, and only while the subscription is active and valid.
- id: sessions.compaction
  says: A conversation that outgrows the context is summarised, and keeps its facts.
  uncovered: The summary is the work of a real model, which no script can stand in for.

# Stored records and traces
- id: records.order
  says: A session's records read back in the order in which they happened.
- id: records.twice
  says: A record that is sent again replaces itself, and no other is lost.
- id: records.large
  says: A record that is too large is cut short, and keeps its type and id.
- id: records.unreadable
  says: A turn that needs records which cannot be read fails, and does not forget in silence.
  uncovered: The gate cannot make a deployment's database fail.
- id: tracing.output
  says: A turn's trace has its reply as the output, and a span for each call.
- id: tracing.cost
  says: A span is priced by its tokens, and cached ones at their lower rate.

# Mounts and attachments
- id: mounts.files
  says: A mount's files are written, read, listed and deleted through the API.
- id: mounts.names
  says: A file may have any name that is not absolute and has no dotted part.
- id: mounts.export
  says: Mounts export as one archive that extracts whole.
- id: mounts.agent_files
  says: An agent's own files are shared by its sessions, and with the API.
- id: mounts.lifecycle
  says: A session has one working directory, which can be archived and restored.
- id: mounts.views
  says: A mount's files are counted, sorted, and shown with or without those that Git ignores.
- id: mounts.own_prefix
  says: A mount's credentials open its own files only.
  uncovered: The gate speaks to Agenta's API, and never to the store.
- id: mounts.lease
  says: A mount's credentials are renewed before they expire.
  uncovered: They last for hours.
- id: attachments.upload
  says: An upload is stored once, typed by its content, and returned unchanged.
- id: attachments.own_session
  says: An attachment is served to its own session only.
- id: attachments.image_only
  says: A message with an image and no text is a turn.
- id: attachments.delivered
  says: The model is told of each attachment, and finds it in its directory.
- id: attachments.later
  says: Attached files stay apart and readable in later turns.
- id: attachments.native_image
  says: A model that takes images is sent an attached one as an image.
  uncovered: Agenta takes a custom provider's model, such as the scripted one, to read only text.
- id: attachments.limits
  says: An upload over 10 MiB, or over the quota of its session, is refused.
  uncovered: A journey holds at most 1 MiB of text, and a deployment sets its own limits.

# Steering, sizes and time
- id: steering.stop
  says: Stop ends a running turn properly, and the session takes the next message.
- id: steering.dropped
  says: A turn whose client leaves runs to its end, and is stored.
- id: steering.after_stop
  says: A message that follows Stop at once is served, in a directory that still works.
- id: steering.second_message
  says: Before v0.115.0, a message that is sent during a turn takes over from it.
- id: steering.turn_in_use
  says: From v0.115.0, such a message is refused as session_turn_in_use, and the turn goes on.
  uncovered: No runner that we could run has it.
- id: steering.on_busy
  says: With on_busy, such a message is queued or steers the turn.
  uncovered: No API that we could run has it.
- id: steering.durable_stop
  says: A Stop by the sessions' cancel route is kept until the runner has taken it.
  uncovered: No API that we could run has it. The journeys stop a turn by the older route, which is still served.
- id: sessions.detached
  says: A detached invoke answers at once, and its turn is read from the session's events.
  uncovered: No API that we could run has it.
- id: limits.message
  says: Instructions and a message of 140 kB each reach the model whole.
- id: limits.shell_output
  says: Of a command's long output, the model gets the end.
- id: limits.tool_definitions
  says: Tool definitions of more than 128 KiB are offered whole.
- id: limits.tool_result
  says: A workflow's result is cut to 100,000 bytes for the model.
- id: limits.long_turn
  says: A turn outlasts the heartbeat that checks on it.
- id: limits.deadlines
  says: A run that is idle, or stuck in one call, is ended at its deadline.
  uncovered: The deadlines are 30 minutes and more.

# The vault
- id: vault.refusal
  says: The refusal of a malformed secret does not repeat its key.
- id: vault.not_shown
  says: A model's key is in none of a session's cards and records.
- id: vault.names
  says: Keys of one provider get names of their own, and a template must choose among them.
- id: vault.removed
  says: A deleted key serves no further turn, even of a warm session.

# An agent that edits itself
- id: self_edit.read
  says: An agent reads its saved configuration with no card.
- id: self_edit.commit
  says: An agent's edit is saved only once approved, and without the tools that made it.
- id: self_edit.refusals
  says: An agent's edit that is stale or out of its scope fails, and says why.
- id: self_edit.import
  says: A file of the agent's directory is shown on the card, and saved as it is.
- id: self_edit.rename
  says: An agent renames its session and itself.
- id: self_edit.platform_failure
  says: A platform tool that the API refuses fails, with the API's reason.
- id: self_edit.guidance
  says: From a plain request, a model finds out by itself how to edit its agent.
  uncovered: That measures a real model's judgement, which differs from run to run.
- id: self_edit.test_run
  says: An agent tries out a change to itself before it saves it.
- id: self_edit.daytona
  says: Edits, imports and an agent's own files work in a Daytona sandbox.
  uncovered: It needs Daytona.

# Saved revisions
- id: revisions.commit
  says: A commit makes a new numbered revision that reads back unchanged.
- id: revisions.first_commit
  says: A variant's first commit keeps its data.
- id: revisions.history
  says: Revisions are logged, found by version, forked and archived.
- id: revisions.simple
  says: One call makes a workflow with its variant and revision, and one call edits it.
- id: revisions.rename
  says: A rename changes only the name, and one that cannot be made is refused.
- id: revisions.archive
  says: An agent is archived and restored whole.
- id: revisions.delta
  says: A commit of operations applies all of them or none.
- id: revisions.stale_base
  says: A change to a revision that is no longer the latest is refused.
- id: revisions.identical_commit
  says: A commit that changes nothing makes no new revision.
- id: revisions.by_reference
  says: A revision invoked by reference runs with its saved template.
- id: revisions.draft
  says: A saved agent that is invoked with a changed template runs the change, as a draft.
- id: revisions.platform_tool
  says: A commit with a platform tool is rejected.
- id: embeds.inlined
  says: A tool or skill that points at a saved workflow is inlined before the run.

# The template's outline and the catalogs
- id: catalog.own_workflows
  says: Agenta's own workflows are served under reserved slugs.
- id: catalog.logins
  says: The service reports its runner's logins to the harnesses.
- id: catalog.schema
  says: The catalog serves the template's schema, in which every section is optional.
- id: catalog.default
  says: The default agent is Pi, with a model and no MCP servers.
- id: catalog.default_policy
  says: A new agent's policy is allow_reads, and from v0.115.3 allow.
- id: catalog.pi
  says: Pi's catalog entry lists its eight providers, and direct and custom deployments.
- id: catalog.claude
  says: Claude takes only Anthropic's models, also through Bedrock and Vertex AI.
- id: template.unknown_key
  says: An unknown top-level key is refused.
- id: template.flat_keys
  says: A top-level model or agents_md gets 400.
- id: template.string_sections
  says: A harness or sandbox given as a string gets 400.
- id: template.section_keys
  says: An unknown key in harness, runner or sandbox gets 400.
- id: template.section_extras
  says: The runner and sandbox sections may hold extras.
- id: template.policy_value
  says: An unknown policy gets 400.
- id: instructions.agents_md
  says: The instructions become AGENTS.md and reach the model.
- id: runner.kind
  says: The schema allows no runner kind but sidecar.

# The model
- id: llm.model
  says: A model's name splits at its first slash.
- id: llm.custom_connection
  says: A custom connection in the vault supplies the model's URL and key.
- id: llm.self_managed
  says: A self-managed connection leaves the credential to the runner.
- id: llm.self_managed_slug
  says: A self-managed connection with a slug that names no hosted subscription is refused.
- id: llm.provider_inferred
  says: A missing provider is taken from the vault, or the run is refused.
- id: llm.no_credential
  says: A connection with no usable key gets 422.
- id: llm.extras
  says: The settings in llm.extras apply to the model.
  uncovered: >-
    The scripted model does not report sampling settings, and v0.113.0's source never reads the
    field.
- id: llm.https_only
  says: A custom model's URL must be HTTPS, and public unless the service allows otherwise.
  uncovered: The outcome depends on the deployment's egress settings, which no target declares.

# The harness
- id: harness.kinds
  says: The harness is pi_core, claude or codex, and any other is refused.
- id: harness.default
  says: With no harness kind, the harness is Pi.
- id: harness.pi_agenta
  says: The old kind pi_agenta runs as Pi.
- id: harness.extras
  says: On Pi, extras.system replaces the base prompt and extras.append_system extends it.
- id: harness.default_mode
  says: Pi ignores default_mode.
- id: harness.claude_settings
  says: Claude's settings file holds the rule lists and the default mode.
- id: harness.codex_settings
  says: Codex's files hold none of the rule lists.

# Skills
- id: skills.description
  says: A skill's description reaches the model.
- id: skills.hidden
  says: A skill with disable_model_invocation is kept from the model.
- id: skills.limits
  says: >-
    A skill has a hyphenated lower-case name of up to 64 characters, a description of up to 1,024
    and a body of up to 50,000.
- id: skills.file_limits
  says: A skill's file has a path of up to 255 characters and content of up to 200,000.
- id: skills.file_paths
  says: A skill's file stays inside the skill, and does not replace its SKILL.md.
- id: skills.executable
  says: A file marked executable is so if, and only if, its skill has allow_executable_files.

# MCP servers
- id: mcps.name
  says: >-
    A server's name is 1 to 128 letters, digits, dots, hyphens or underscores, and not agenta-tools.
- id: mcps.headers
  says: No header is both plain and a credential, in any letter case.
- id: mcps.tool_list
  says: The mode include needs tool names, and the mode all takes none.
- id: mcps.gateway_route
  says: A gateway route has a slug in the custom namespace, and a provider in the others.
- id: mcps.hidden_permission
  says: A per-tool permission is allow, ask or deny, and may not name a tool that the list hides.
- id: mcps.tool_permission
  says: A tool's own permission decides its calls, ahead of its server's and the policy.
  uncovered: The handler passes it on only beside an API that has the gateway, and none that we could run has.
- id: mcps.new_tool_permission
  says: With per-tool permissions, an unnamed tool follows new_tool_permission, by default ask.
  uncovered: No runner that we could run has per-tool permissions.
- id: mcps.call
  says: A server's tools are offered and run.
- id: mcps.permission
  says: A server's own permission beats the policy.
- id: mcps.filter
  says: With the mode include, only the named tools can be called.
- id: mcps.secret_header
  says: A header from the vault reaches the server, and shows nowhere else.
- id: mcps.down
  says: A server that is down does not stop the agent.
- id: mcps.pi
  says: Pi is offered a server's tools too.

# The sandbox
- id: sandbox.disabled
  says: A sandbox kind that is not enabled gets 403.
- id: sandbox.unset
  says: Unset sandbox permissions are left out of /run.
- id: sandbox.strict
  says: A strict boundary that cannot be applied fails the run.
- id: sandbox.best_effort
  says: A best-effort boundary that cannot be applied does not fail the run.
- id: sandbox.filesystem
  says: A filesystem boundary is only declared, so it does not fail the run.
- id: sandbox.network
  says: A Daytona sandbox applies its network boundary.
  uncovered: It needs Daytona.
- id: sandbox.runner_token
  says: The agent's shell does not hold the runner's own token.
- id: sandbox.opaque_secret
  says: A Daytona sandbox sees a placeholder for the provider's key.
  uncovered: It needs Daytona.
- id: sandbox.credentials
  says: Sandbox credentials put vault secrets into environment variables.
  uncovered: No runner that we could run sets them.
- id: sandbox.credentials_resolved
  says: The service takes a sandbox credential from the vault, and gives it to the runner.
- id: sandbox.credentials_refused
  says: A sandbox credential is refused if its secret is missing, or its variable is the runtime's.
