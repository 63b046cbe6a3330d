about: For Claude and Codex, /run names the harness and lists none of Pi's built-ins.
claims: [builtins.run_field, harness.kinds, llm.self_managed]
harnesses: [pi_core]
cases:
  claude: {kind: claude, model: sonnet, provider: anthropic}
  codex: {kind: codex, model: gpt-5.6-luna, provider: openai}
# A local sandbox cannot cut the network, so the runner stops before the harness starts.
agent:
  harness: {kind: "{{kind}}"}
  llm: {model: "{{model}}", provider: "{{provider}}", connection: {mode: self_managed, slug: null}}
  sandbox: {kind: local, permissions: {network: {mode: "off"}, enforcement: strict}}
  runner: {permissions: {default: ask}}
steps:
  - say: Only the payload matters.
    may_fail: true
  - run:
      /harness: {equals: "{{kind}}"}
      /tools: {equals: []}
      /modelConnection/credentialMode: {equals: runtime_provided}
