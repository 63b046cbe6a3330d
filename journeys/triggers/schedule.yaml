about: A schedule is stored to the minute in UTC, found, changed, stopped, started and deleted.
claims: [triggers.schedule]
tags: [triggers, smoke]
needs: [real_api]
since: v0.113.0
# Its window is far off, so it never fires.
steps:
  - save: mine
    body: {uri: "agenta:custom:mock:v0", parameters: {key: pass}}
  - request: POST /api/triggers/schedules/
    body:
      schedule:
        name: "gate-{{nonce}}"
        data:
          event_key: "event-{{nonce}}"
          schedule: "*/5 * * * *"
          start_time: "2200-01-01T02:00:30+02:00"
          inputs_fields: {messages: [{role: user, content: $.event.timestamp}]}
          references: &follows_latest {workflow_variant: {id: "{{mine.variant}}"}}
    keep: {schedule: /schedule/id}
    undo: DELETE /api/triggers/schedules/{{schedule}}
    json:
      /schedule/flags/is_active: {equals: true}
      /schedule/data/start_time: {contains: "2200-01-01T00:00:00"}
      /schedule/data/references: {equals: *follows_latest}
  - request: POST /api/triggers/schedules/{{schedule}}/stop
    json: {/schedule/flags/is_active: {equals: false}}
  - request: POST /api/triggers/schedules/query
    body: {schedule: {event_key: "event-{{nonce}}"}}
    json: {/schedules/*/id: {equals: ["{{schedule}}"]}, /schedules/0/flags/is_active: {equals: false}}
  - request: POST /api/triggers/schedules/{{schedule}}/start
    json: {/schedule/flags/is_active: {equals: true}, /schedule/name: {equals: "gate-{{nonce}}"}}
  - request: PUT /api/triggers/schedules/{{schedule}}
    body:
      schedule:
        id: "{{schedule}}"
        name: "ended-{{nonce}}"
        flags: {is_active: false}
        data: {event_key: ended, schedule: 0 9 * * 1, end_time: "2001-01-01T00:00:00Z", references: *follows_latest}
  - request: POST /api/triggers/schedules/query
    body: &by_name {schedule: {name: "ended-{{nonce}}"}}
    json: {/schedules/*/data/schedule: {equals: [0 9 * * 1]}, /schedules/0/flags/is_active: {equals: false}}
  - request: POST /api/triggers/deliveries/query
    body: {delivery: {schedule_id: "{{schedule}}"}}
    json: {/count: {equals: 0}}
  - request: DELETE /api/triggers/schedules/{{schedule}}
  - request: POST /api/triggers/schedules/query
    body: *by_name
    json: {/count: {equals: 0}}
  - request: POST /api/triggers/schedules/{{schedule}}/start
    status: 404
