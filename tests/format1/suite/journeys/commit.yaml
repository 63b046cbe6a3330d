about: Each commit is a new revision that reads back whole, and leaves the one before it alone.
claims: [revisions.commit]
steps:
  - save: agent
    agent: {instructions: {agents_md: "first-{{nonce}}"}}
    json: {/workflow_revision/version: {equals: "1"}}
  - request: GET /api/workflows/revisions/{{agent.id}}
    json: {/workflow_revision/data/parameters/agent: {equals: "{{agent.agent}}"}}
    keep: {first: /workflow_revision/id}
  - save: agent
    agent:
      instructions: {agents_md: "second-{{nonce}}"}
      harness: {permissions: {deny: [Bash]}}
  - request: GET /api/workflows/revisions/{{agent.id}}
    json:
      /workflow_revision/version: {equals: "2"}
      /workflow_revision/data/parameters/agent: {equals: "{{agent.agent}}"}
  - request: GET /api/workflows/revisions/{{first}}
    json:
      /workflow_revision/data/parameters/agent/instructions/agents_md: {equals: "first-{{nonce}}"}
