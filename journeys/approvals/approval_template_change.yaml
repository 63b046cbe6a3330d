about: A template that changes together with an approval is the one that the next turn runs under.
claims: [approvals.template_change]
tags: [approvals, smoke]
harnesses: [pi_core]
agent:
  instructions: {agents_md: "old-{{nonce}}"}
steps:
  - call: bash
    input: {command: "echo {{nonce}}-$((6 * 7))"}
    card: approve
    agent: {instructions: {agents_md: "new-{{nonce}}"}}
    expect: ran
    output: {contains: "{{nonce}}-42"}
  - say: The template is the same as with the approval.
  - sent: {/system: {contains: "new-{{nonce}}", lacks: "old-{{nonce}}"}}
