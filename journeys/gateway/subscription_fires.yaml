about: A signed event runs its subscription's agent in a session of its own, but not while the subscription is revoked.
claims: [sessions.subscriptions]
tags: [gateway, triggers, smoke]
harnesses: [pi_core]
needs: [real_service, real_api, scripted_composio]
since: v0.113.0
snapshots: false    # the gate sees the run only through rows that are still being written
steps:
  - save: mine
  - request: POST /api/triggers/connections/
    body: {connection: {slug: "gate-{{nonce}}", provider_key: composio, integration_key: gatemail}}
    keep: {mail: /connection/id, account: /connection/data/connected_account_id, state: /connection/data/redirect_url}
    undo: DELETE /api/triggers/connections/{{mail}}
  - {request: "GET /api/tools/connections/callback?connected_account_id={{account}}&state={{state}}", key: missing, read: text}
  - request: POST /api/triggers/subscriptions/
    body:
      subscription:
        name: "gate-{{nonce}}"
        connection_id: "{{mail}}"
        data:
          event_key: GATEMAIL_LETTER_ARRIVED
          inputs_fields: {messages: [{role: user, content: $.event.attributes.text}]}
          references: {workflow_variant: {id: "{{mine.variant}}"}}
    keep: {own: /subscription/id, trigger: /subscription/trigger_id}
    undo: DELETE /api/triggers/subscriptions/{{own}}
  - request: POST /api/triggers/subscriptions/{{own}}/revoke
  - request: POST /api/triggers/composio/events/
    key: composio
    body: {metadata: {id: "revoked-{{nonce}}", trigger_id: "{{trigger}}"}, payload: {text: "revoked-{{nonce}}"}}
  - request: POST /api/triggers/deliveries/query
    body: {delivery: {subscription_id: "{{own}}"}}
    within: 60
    json: {/deliveries/0/status/code: {matches: ^4}}
  - request: POST /api/triggers/subscriptions/{{own}}/refresh
  - request: POST /api/triggers/composio/events/
    key: composio
    body: {metadata: {id: "valid-{{nonce}}", trigger_id: "{{trigger}}"}, payload: {text: "letter-{{nonce}}"}}
  - request: POST /api/triggers/deliveries/query
    body: {delivery: {subscription_id: "{{own}}", event_id: "valid-{{nonce}}"}}
    within: 180
    keep: {started: /deliveries/0/data/session_id}
    json: {/deliveries/0/status/code: {matches: ^20}}
  - request: POST /api/triggers/subscriptions/{{own}}/stop
    undo: DELETE /api/sessions/?session_id={{started}}
  - request: POST /api/sessions/records/query
    body: {session_id: "{{started}}"}
    within: 180
    json:
      /records/record_type=done: {count: 1}
      /records/record_source=user/*/attributes/text: {equals: ["letter-{{nonce}}"]}
  - request: POST /api/sessions/query
    body: {session_ids: ["{{started}}"], session: {origins: [trigger]}, expand: [trigger]}
    json: {/sessions: {count: 1}, /sessions/0: {text: {contains: "{{own}}"}}}
