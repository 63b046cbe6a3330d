about: The instructions are the working directory's AGENTS.md, and reach the model's system prompt.
claims: [instructions.agents_md]
tags: [template]
harnesses: [pi_core]
agent:
  instructions: {agents_md: "# Notes\n\nBe brief: café, \"quotes\", $HOME. rule-{{nonce}}\n"}
steps:
  - say: "Repeat the word in your instructions that ends in {{nonce}}."
  - sent: {/system: {contains: "rule-{{nonce}}"}}
    or_reply: {contains: "rule-{{nonce}}"}
  - say: Now read them.
  - call: read
    input: {path: AGENTS.md}
    expect: ran
    output: {contains: "# Notes\n\nBe brief: café, \"quotes\", $HOME. rule-{{nonce}}"}
