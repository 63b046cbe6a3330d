# What Agenta promises. A journey lists the ids that it proves; `uncovered` says why none does.

# Reaching a deployment
- id: access.health
  says: The API and the services share one origin, and each has a health route.
- id: access.key
  says: A wrong or missing API key gets 401 and a reason.
- id: access.throw_away
  says: The admin key makes and removes an account with a project and a key.
  uncovered: >-
    The gate does this itself around a run that has only the admin key, and blocks the run if it
    cannot.
- id: stream.shape
  says: A turn is a UI message stream that opens, finishes once and is closed.
- id: stream.keepalive
  says: A silent stream carries a comment every 15 seconds.
  uncovered: Journeys see frames, not comments, and the wait would slow every run.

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
  says: Codex runs shell commands, keeps its files, and asks before a gated tool.
  uncovered: >-
    Codex names its calls in its own way and raises no card for its shell, and no Codex was at hand
    to fit a journey to.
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
- id: tools.reference_fields
  says: >-
    A reference tool has an environment only and always with ref_by environment, and a version only
    with ref_by variant.
- id: tools.reference_environment
  says: A reference tool with ref_by environment runs the revision deployed there.
  uncovered: >-
    A deployment stays in the environment's history, so a run could not remove all that it made.
- id: tools.gateway_twice
  says: Two gateway connections for one provider and integration are refused.
- id: tools.gateway_slug
  says: A gateway connection's slug must exist.
  uncovered: Resolving it needs an account with the outside tool provider.
- id: tools.gateway_call
  says: Gateway tools call their integration.
  uncovered: It needs an account with the outside tool provider.

# Failures
- id: errors.tool
  says: A tool's failure is shown as that call's error, and the turn goes on.
- id: errors.provider
  says: A provider's failure reaches the client as one error.
- id: errors.data_frame
  says: A failed run also sends its error in a data-agent-error frame.
- id: errors.provider_after_tool
  says: A provider's failure after a tool call reaches the client as one error.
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
  uncovered: It needs an object store, which no target that the journeys were tried on had.
- id: sessions.runner_replaced
  says: A session on a remote sandbox outlives its runner.
  uncovered: It needs an object store, Daytona and a way to kill the runner.
- id: sessions.park
  says: A Daytona sandbox that was stopped while idle resumes.
  uncovered: It needs Daytona and minutes of idle time.

# Saved revisions
- id: revisions.commit
  says: A commit makes a new numbered revision that reads back unchanged.
- id: revisions.identical_commit
  says: A commit that changes nothing makes no new revision.
- id: revisions.by_reference
  says: A revision invoked by reference runs with its saved template.
- id: revisions.platform_tool
  says: A commit with a platform tool is rejected.
- id: embeds.inlined
  says: A tool or skill that points at a saved workflow is inlined before the run.

# The template's outline and the catalogs
- id: catalog.schema
  says: The catalog serves the template's schema, in which every section is optional.
- id: catalog.default
  says: >-
    The default agent is Pi on a local sandbox, with gpt-5.6-luna, allow_reads and no tools or MCP
    servers.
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
  says: A self-managed connection with a slug is refused.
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
  says: A per-tool permission may not name a tool that the list hides.
- id: mcps.new_tool_permission
  says: With per-tool permissions, an unnamed tool follows new_tool_permission, by default ask.
  uncovered: It needs an MCP server that the deployment can reach.
- id: mcps.call
  says: A server's tools are offered and run.
  uncovered: It needs a public HTTPS MCP server, and on v0.113.0 a harness other than Pi.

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
- id: sandbox.opaque_secret
  says: A Daytona sandbox sees a placeholder for the provider's key.
  uncovered: It needs Daytona.
- id: sandbox.credentials
  says: Sandbox credentials put vault secrets into environment variables.
  uncovered: It needs a runner newer than v0.113.0, which the journeys have not been tried on.
