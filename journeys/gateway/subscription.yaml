about: A subscription is stored, changed and deleted, and takes each event once, unless it is stopped.
claims: [triggers.subscription, sessions.subscriptions]
tags: [gateway, triggers, smoke]
needs: [real_api, scripted_composio]
since: v0.113.0
steps:
  - request: POST /api/triggers/connections/
    body: {connection: {slug: "gate-{{nonce}}", provider_key: composio, integration_key: gatemail}}
    keep: {mail: /connection/id, account: /connection/data/connected_account_id, state: /connection/data/redirect_url}
    undo: DELETE /api/triggers/connections/{{mail}}
  - {request: "GET /api/tools/connections/callback?connected_account_id={{account}}&state={{state}}", key: missing, read: text}
  - request: POST /api/triggers/subscriptions/    # one for testing runs no agent, and only notes each event
    body: &made
      subscription:
        name: "old-{{nonce}}"
        connection_id: "{{mail}}"
        flags: {is_test: true}
        data: &data {event_key: GATEMAIL_LETTER_ARRIVED, trigger_config: {folder: é}, inputs_fields: {text: $.event.attributes.text}}
    keep: {own: /subscription/id, trigger: /subscription/trigger_id}
    undo: DELETE /api/triggers/subscriptions/{{own}}
  - {request: POST /api/triggers/subscriptions/, body: *made, status: 409}
  - request: PUT /api/triggers/subscriptions/{{own}}
    body: {subscription: {id: "{{own}}", name: "new-{{nonce}}", connection_id: "{{mail}}", flags: {is_test: true}, data: *data}}
  - request: POST /api/triggers/subscriptions/query
    body: {subscription: {connection_id: "{{mail}}", name: "new-{{nonce}}", event_key: GATEMAIL_LETTER_ARRIVED}}
    json: {/subscriptions/*/trigger_id: {equals: ["{{trigger}}"]}, /subscriptions/0/data/trigger_config: {equals: {folder: é}}}
  - {request: "GET /api/triggers/subscriptions/{{own}}", key: second_project, status: 404}
  - request: POST /api/triggers/composio/events/
    key: composio
    body: &first {metadata: {id: "first-{{nonce}}", trigger_id: "{{trigger}}"}, payload: {text: "é-{{nonce}}"}}
  - request: POST /api/triggers/deliveries/query
    body: &deliveries {delivery: {subscription_id: "{{own}}"}}
    within: 60
    keep: {delivery: /deliveries/0/id}
  - {request: "GET /api/triggers/deliveries/{{delivery}}", json: {/delivery/data/inputs: {equals: {text: "é-{{nonce}}"}}}}
  - {request: POST /api/triggers/composio/events/, key: composio, body: *first}
  - {request: "POST /api/triggers/subscriptions/{{own}}/stop", json: {/subscription/flags/is_active: {equals: false}}}
  - request: POST /api/triggers/composio/events/
    key: composio
    body: {metadata: {id: "stopped-{{nonce}}", trigger_id: "{{trigger}}"}, payload: {text: stopped}}
  - request: POST /api/triggers/deliveries/query
    body: *deliveries
    stays: 5
    json: {/deliveries/*/event_id: {equals: ["first-{{nonce}}"]}}
  - {request: "POST /api/triggers/subscriptions/{{own}}/start", json: {/subscription/flags/is_active: {equals: true}}}
  - request: POST /api/triggers/composio/events/
    key: composio
    body: {metadata: {id: "last-{{nonce}}", trigger_id: "{{trigger}}"}, payload: {text: last}}
  - request: POST /api/triggers/deliveries/query
    body: {delivery: {subscription_id: "{{own}}", event_id: "last-{{nonce}}"}}
    within: 60
    json: {/deliveries: {count: 1}}
  - request: DELETE /api/triggers/subscriptions/{{own}}
  - request: POST /api/triggers/subscriptions/query
    body: {subscription: {connection_id: "{{mail}}"}}
    json: {/subscriptions: {count: 0}}
  - {request: "POST /api/triggers/connections/{{mail}}/revoke"}
  - {request: "GET /api/triggers/connections/{{mail}}", json: {/connection/flags/is_valid: {equals: false}}}
