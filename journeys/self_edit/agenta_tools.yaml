about: An agenta_tools entry gives the agent the tools that it lists and no other, each with its own permission.
claims: [tools.agenta_tools]
tags: [self_edit, tools]
harnesses: [pi_core]
needs: [real_service, real_api]
since: v0.121.3
agent:
  tools: [{type: agenta_tools, tools: {rename_session: allow, list_schedules: ask}}]
# Left to the policy, the first would ask and the second, which only reads, would run.
steps:
  - call: rename_session
    input: {name: "session-{{nonce}}"}
    expect: ran
    output: {contains: "session-{{nonce}}"}
  - call: list_schedules
    expect: asks
  - sent: {/tools: {contains: [rename_session, list_schedules], lacks: [rename_agent, commit_revision]}}
  - request: GET /api/sessions/streams/?session_id={{session}}
    json: {/stream/name: {equals: "session-{{nonce}}"}}
