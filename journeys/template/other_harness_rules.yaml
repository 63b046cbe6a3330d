about: Claude gets the rule lists in its settings file, and Codex gets them in no file.
claims: [harness.claude_settings, harness.codex_settings]
tags: [template]
harnesses: [pi_core]
needs: [real_service]
# A local sandbox cannot cut the network, so the runner stops before the harness starts.
agent:
  harness:
    kind: claude
    permissions:
      default_mode: plan
      allow: ["Bash(allow-{{nonce}}:*)"]
      ask: ["Bash(ask-{{nonce}}:*)"]
      deny: ["Bash(deny-{{nonce}}:*)"]
  llm: {model: sonnet, provider: anthropic, connection: {mode: self_managed, slug: null}}
  sandbox: {kind: local, permissions: {network: {mode: "off"}, enforcement: strict}}
steps:
  - say: This is Claude.
    may_fail: true
  - run:
      /harnessFiles/0/path: {equals: .claude/settings.json}
      /harnessFiles/0/content:
        contains:
          - '"defaultMode": "plan"'
          - "\"allow\": [\n      \"Bash(allow-{{nonce}}:*)\""
          - "\"ask\": [\n      \"Bash(ask-{{nonce}}:*)\""
          - "\"deny\": [\n      \"Bash(deny-{{nonce}}:*)\""
  - say: This is Codex.
    rebuild: true
    may_fail: true
    agent: {harness: {kind: codex}, llm: {model: gpt-5.6-luna, provider: openai}}
  - run:
      "": {contains: {harness: codex}, lacks: harnessFiles}
