about: A schedule that is due runs its agent, in a session that is listed as the schedule's.
claims: [sessions.triggers]
tags: [triggers, smoke]
harnesses: [pi_core]
needs: [real_service, real_api, scripted_model, cron]
since: v0.113.0
snapshots: false    # the gate sees the run only through rows that are still being written
steps:
  - save: mine
  - request: POST /api/triggers/schedules/
    body:
      schedule:
        name: "gate-{{nonce}}"
        data:
          event_key: minute
          schedule: "* * * * *"
          inputs_fields: {messages: [{role: user, content: "tick-{{nonce}}"}]}
          references: {workflow_variant: {id: "{{mine.variant}}"}}
    keep: {schedule: /schedule/id}
    undo: DELETE /api/triggers/schedules/{{schedule}}
  - request: POST /api/triggers/deliveries/query
    body: {delivery: {schedule_id: "{{schedule}}"}}
    within: 180
    keep: {started: /deliveries/0/data/session_id}
    json: {/deliveries/0/status/code: {matches: ^20}}
  - request: POST /api/triggers/schedules/{{schedule}}/stop
    undo: DELETE /api/sessions/?session_id={{started}}
  - request: POST /api/sessions/records/query
    body: {session_id: "{{started}}"}
    within: 180
    json:
      /records/record_type=done: {count: 1}
      /records/record_type=message/*/record_source: {equals: [user, agent]}
      /records/record_source=user/0/attributes/text: {equals: "tick-{{nonce}}"}
  - request: POST /api/sessions/query
    body: {session_ids: ["{{started}}"], session: {origins: [trigger]}, expand: [trigger]}
    json: {/sessions: {count: 1}, /sessions/0: {text: {contains: "{{schedule}}"}}}
  - request: POST /api/sessions/query
    body: {session_ids: ["{{started}}"], exclude: {origins: [trigger]}}
    json: {/sessions: {count: 0}}
