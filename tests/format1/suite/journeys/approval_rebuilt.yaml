about: An answer holds in a session that the runner must rebuild from the history.
claims: [approvals.rebuilt, approvals.approve, approvals.refuse]
harnesses: [pi_core]
steps:
  - call: bash
    input: {command: "echo x >> runs.txt; echo runs-$(grep -c x runs.txt)-{{nonce}}"}
    card: approve
    rebuild: true
    expect: ran
    output: {contains: "runs-1-{{nonce}}"}
  - call: bash
    input: {command: "touch ran-$$"}
    card: refuse
    rebuild: true
    expect: denied
  - call: ls                 # no card comes between, so this is the refused call's directory
    expect: ran
    output: {contains: AGENTS.md, lacks: [ran-, runs.txt]}
  - sent: {/rebuilt: {equals: true}}
