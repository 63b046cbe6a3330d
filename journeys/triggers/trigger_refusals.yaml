about: A schedule or a subscription that could never run is refused with 4xx, and nothing is stored.
claims: [triggers.refusals]
tags: [triggers, smoke]
needs: [real_api]
since: v0.113.0
steps:
  - request: POST /api/triggers/schedules/
    key: second_project
    body: {schedule: {name: "gate-{{nonce}}", data: {event_key: seconds, schedule: "0 0 0 1 1 *"}}}
    status: 4xx
  - request: POST /api/triggers/schedules/
    key: second_project
    body: {schedule: {name: "gate-{{nonce}}", data: {event_key: minute, schedule: "61 0 1 1 *"}}}
    status: 4xx
  - request: POST /api/triggers/schedules/
    key: second_project
    body:
      schedule:
        name: "gate-{{nonce}}"
        data: {event_key: window, schedule: 0 0 1 1 *, start_time: "2200-01-01T00:00:10Z", end_time: "2200-01-01T00:00:50Z"}
    status: 4xx
  - request: POST /api/triggers/schedules/
    key: second_project
    body:
      schedule:
        name: "gate-{{nonce}}"
        data: {event_key: agent, schedule: 0 0 1 1 *, references: {workflow: {slug: "absent-{{nonce}}"}}}
    status: 4xx
  - request: POST /api/triggers/schedules/query
    key: second_project
    body: {schedule: {name: "gate-{{nonce}}"}}
    json: {/count: {equals: 0}}
  - request: POST /api/triggers/subscriptions/
    key: second_project
    body: &unconnected {subscription: {connection_id: &absent 00000000-0000-4000-8000-000000000000, data: {event_key: ABSENT}}}
    status: 4xx
  - {request: POST /api/triggers/subscriptions/test, key: second_project, body: *unconnected, status: 4xx}
  - request: POST /api/triggers/subscriptions/query
    key: second_project
    body: {subscription: {connection_id: *absent}}
    json: {/count: {equals: 0}}
  - {request: POST /api/triggers/subscriptions/00000000-0000-4000-8000-000000000000/start, key: second_project, status: 404}
  - {request: POST /api/triggers/subscriptions/00000000-0000-4000-8000-000000000000/stop, key: second_project, status: 404}
  - {request: GET /api/triggers/subscriptions/00000000-0000-4000-8000-000000000000, key: second_project, status: 404}
  - {request: DELETE /api/triggers/subscriptions/00000000-0000-4000-8000-000000000000, key: second_project, status: 404}
  - {request: GET /api/triggers/deliveries/00000000-0000-4000-8000-000000000000, key: second_project, status: 404}
  - {request: GET /api/triggers/connections/00000000-0000-4000-8000-000000000000, key: second_project, status: 404}
  - {request: GET /api/tools/connections/00000000-0000-4000-8000-000000000000, key: second_project, status: 404}
  - {request: POST /api/tools/connections/query, key: second_project, json: {/count: {equals: 0}}}
  - {request: POST /api/triggers/subscriptions/00000000-0000-4000-8000-000000000000/refresh, key: second_project, status: 404}
  - {request: POST /api/triggers/subscriptions/00000000-0000-4000-8000-000000000000/revoke, key: second_project, status: 404}
  - request: PUT /api/triggers/subscriptions/00000000-0000-4000-8000-000000000000
    key: second_project
    body: {subscription: {id: *absent, connection_id: *absent, data: {event_key: ABSENT}}}
    status: 4xx
  - request: PUT /api/triggers/schedules/00000000-0000-4000-8000-000000000000
    key: second_project
    body: {schedule: {id: *absent, data: {event_key: absent, schedule: 0 0 1 1 *}}}
    status: 404
