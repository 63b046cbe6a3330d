about: A schedule whose window is over cannot be started again.
claims: [triggers.refusals]
tags: [triggers]
needs: [real_api]
since: v0.113.0
steps:
  - request: POST /api/triggers/schedules/
    body:
      schedule:
        name: "gate-{{nonce}}"
        flags: {is_active: false}
        data: {event_key: ended, schedule: 0 0 1 1 *, end_time: "2001-01-01T00:00:00Z"}
    keep: {schedule: /schedule/id}
    undo: DELETE /api/triggers/schedules/{{schedule}}
  - request: POST /api/triggers/schedules/{{schedule}}/start
    status: 4xx
