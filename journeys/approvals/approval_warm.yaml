about: A warm session takes each answer in place, and its files show what ran and how often.
claims: [approvals.warm, approvals.approve, approvals.refuse, sessions.warm]
tags: [approvals]
client: both
harnesses: [pi_core]
needs: [warm_sessions, kept_directory]
agent:
  harness: {permissions: {allow: [Write]}}
steps:
  - say: "Remember first-{{nonce}}."
  - call: write
    input: {path: log.txt, content: "start-{{nonce}}\n"}
    expect: ran
    output: {contains: log.txt}
  - call: bash
    input: {command: "echo approved-$((6 * 7)) | tee -a log.txt"}
    card: approve
    expect: ran
    output: {contains: approved-42}
  - call: bash
    input: {command: "echo refused >> log.txt"}
    card: refuse
    expect: denied
  - sent: {/rebuilt: {equals: false}}
  - say: A later turn would also show a call that ran late.
  - call: read
    input: {path: log.txt}
    expect: ran
    output: {equals: "start-{{nonce}}\napproved-42\n"}
  - sent: {/rebuilt: {equals: false}, /messages: {contains: "first-{{nonce}}"}}
