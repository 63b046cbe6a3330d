about: An agent names its own session and itself, and the session keeps that name through the next turn.
claims: [self_edit.rename]
tags: [self_edit, sessions]
harnesses: [pi_core]
needs: [real_service, real_api]
since: v0.112.1
steps:
  - save: mine
  - say: Choose both names.
    revision: mine
    agent:
      tools:
        - {type: platform, op: rename_session, permission: allow}
        - {type: platform, op: rename_agent, permission: allow}
  - call: rename_session
    input: {name: "session-{{nonce}}"}
    expect: ran
    output: {contains: "session-{{nonce}}"}
  - call: rename_agent
    input: {name: "agent-{{nonce}}"}
    expect: ran
    output: {contains: "agent-{{nonce}}"}
  - say: This message must not become the title.
    revision: mine
    agent: {}
  - request: GET /api/sessions/streams/?session_id={{session}}
    json: {/stream/name: {equals: "session-{{nonce}}"}}
  - request: GET /api/workflows/{{mine.workflow}}
    json: {/workflow: {contains: {name: "agent-{{nonce}}", slug: "{{mine.slug}}"}}}
