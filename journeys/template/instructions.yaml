about: The instructions are the working directory's AGENTS.md, and reach the model's system prompt.
claims: [instructions.agents_md]
tags: [template]
harnesses: [pi_core]
agent:
  instructions: {agents_md: "# Notes\n\nBe brief: café, \"quotes\", $HOME. rule-{{nonce}}\n"}
steps:
  - call: read
    input: {path: AGENTS.md}
    expect: ran
    output: {contains: "# Notes\n\nBe brief: café, \"quotes\", $HOME. rule-{{nonce}}"}
  - sent: {/system: {contains: "rule-{{nonce}}"}}
