# How each harness names, shows and refuses tools. A journey uses Pi's names and inputs, an agent's
# own tool by its bare name, and an MCP server's as mcp__SERVER__TOOL. src/input/harness.rs
# explains each key.
pi_core:
  refusals:
    unknown_tool: '(?s)^Tool .* not found$'
    bad_arguments: '^Validation failed'

claude:
  builtins:
    bash: {name: Bash, title: Terminal, titled_by: command}
    read: {name: Read, keys: {path: file_path}}
    write: {name: Write, keys: {path: file_path}}
  lacks: [edit, grep, find, ls]
  agent_tool_prefix: mcp__agenta-tools__
  fences_output: true
  refusals:
    # Claude applies the rules itself, and withdraws a tool that is denied as a whole.
    denied_by_rule: '(?s)^Permission denied: Permission to use .* has been denied|^<tool_use_error>Error: No such tool available: \w+\. \w+ exists but is not enabled'
    unknown_tool: '^<tool_use_error>Error: No such tool available'
    bad_arguments: '^<tool_use_error>InputValidationError'

# From Agenta's source. Codex cannot use the scripted model, so no run has confirmed it.
codex:
  lacks: [bash, read, write, edit, grep, find, ls]
  mcp_separator: .
  arguments_under: arguments
