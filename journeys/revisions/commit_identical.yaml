about: A commit that changes nothing leaves the revision as it is.
claims: [revisions.identical_commit]
tags: [revisions]
harnesses: [pi_core]
needs: [real_api]
since: v0.110.0
steps:
  - save: agent
    json: {/workflow_revision/version: {equals: "1"}}
  - save: agent
    json: {/workflow_revision/version: {equals: "1"}}
  - save: agent              # the control
    agent: {instructions: {agents_md: "changed-{{nonce}}"}}
    json: {/workflow_revision/version: {equals: "2"}}
