about: A new agent starts with the policy that its release documents.
claims: [catalog.default_policy]
tags: [catalog]
harnesses: [pi_core]
needs: [real_service, real_api]
cases:
  allow_reads: {policy: allow_reads, since: null, until: v0.115.3}
  allow: {policy: allow, since: v0.115.3, until: null}
since: "{{since}}"
until: "{{until}}"
steps:
  - request: POST /services/agent/v0/inspect
    body: {}
    json: {/revision/data/parameters/agent/runner/permissions/default: {equals: "{{policy}}"}}
