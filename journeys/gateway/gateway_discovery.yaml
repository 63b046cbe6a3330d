about: A use case finds its tool or its event, and is ready only in a project that is connected for it.
claims: [tools.gateway_discovery]
tags: [gateway, tools, smoke]
needs: [real_api, scripted_composio]
since: v0.113.0
# The other journeys connect only in the first project.
steps:
  - request: POST /api/tools/discover
    key: second_project
    body: {use_cases: ["Pay a bill, {{nonce}}", "Send a letter whenever one comes", "Nothing fits"]}
    json:
      /capabilities/0/tool: {contains: {integration: gatebank, action: PAY}}
      /connections/*/state: {equals: [needs_input, needs_auth]}
      /guidance/plan_steps/0: {contains: gatebank.PAY}
      /ready: {equals: false}
  - request: POST /api/triggers/discover
    key: second_project
    body: {use_cases: [when a bill is due, "gate mail: letter bounced", letter, nothing fits]}
    json:
      /capabilities/0/event/event_key: {equals: GATEBANK_BILL_DUE}    # it is on the catalog's second page
      /capabilities/1/event/event_key: {equals: GATEMAIL_LETTER_BOUNCED}
      /capabilities/3/event: {absent: true}
      /connections/*/state: {equals: [needs_input, needs_auth]}
      /ready: {equals: false}
  - request: POST /api/tools/connections/
    key: second_project
    body: {connection: {slug: "gate-{{nonce}}", provider_key: composio, integration_key: gatenotes}}
    keep: {notes: /connection/id}
    undo: DELETE /api/tools/connections/{{notes}}
  - request: POST /api/tools/discover
    key: second_project
    body: {use_cases: ["Write a note, {{nonce}}"]}
    json:
      /capabilities/0/tool: {contains: {action: WRITE, connection: "gate-{{nonce}}"}}
      /capabilities/0/alternatives/*/action: {equals: [READ, FAIL]}
      /ready: {equals: true}
