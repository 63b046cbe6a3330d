about: An agent schedules itself, lists, pauses, resumes and removes a schedule, and annotates its own trace.
claims: [triggers.platform_tools]
tags: [triggers, self_edit, tools, smoke]
harnesses: [pi_core]
needs: [real_service, real_api, second_project]    # it leaves an evaluator behind, so not in anyone's own project
since: v0.113.0
snapshots: false    # the list also holds the schedules of other trials
steps:
  - save: mine
  - request: POST /api/triggers/schedules/
    body: {schedule: {name: "given-{{nonce}}", data: &never {event_key: never, schedule: 0 0 1 1 *, start_time: "2200-01-01T00:00:00Z"}}}
    keep: {given: /schedule/id}
    undo: DELETE /api/triggers/schedules/{{given}}
  - say: The tools that only read need no permission.
    revision: mine
    agent:
      tools:
        - {type: platform, op: create_schedule}
        - {type: platform, op: list_schedules}
        - {type: platform, op: pause_schedule, permission: allow}
        - {type: platform, op: resume_schedule, permission: allow}
        - {type: platform, op: remove_schedule, permission: allow}
        - {type: platform, op: list_subscriptions}
        - {type: platform, op: list_deliveries}
        - {type: platform, op: list_connections}
        - {type: platform, op: query_spans}
        - {type: platform, op: annotate_trace, permission: allow}
  - call: create_schedule
    input: {name: "own-{{nonce}}", data: *never}
    card: approve
    expect: ran
    output: {contains: "{{mine.variant}}"}
  - {call: pause_schedule, input: {id: "{{given}}"}, expect: ran, output: {matches: 'is_active\W+false'}}
  - {call: resume_schedule, input: {id: "{{given}}"}, expect: ran, output: {matches: 'is_active\W+true'}}
  - {call: remove_schedule, input: {id: "{{given}}"}, expect: ran}
  - {call: list_schedules, expect: ran, output: {contains: "own-{{nonce}}", lacks: "given-{{nonce}}"}}
  - {call: list_subscriptions, expect: ran, output: {contains: count}}
  - {call: list_deliveries, expect: ran, output: {contains: count}}
  - {call: list_connections, expect: ran, output: {contains: count}}
  - call: annotate_trace
    input: {references: {evaluator: {slug: "gate-{{nonce}}"}}, data: {outputs: {note: "note-{{nonce}}"}}}
    expect: ran
    output: {contains: "note-{{nonce}}"}
  - call: query_spans
    input: {filtering: {conditions: [{field: span_name, operator: is, value: "absent-{{nonce}}"}]}}
    expect: ran
    output: {matches: 'count\W+0'}
  - request: POST /api/triggers/schedules/query
    body: {schedule: {name: "own-{{nonce}}"}}
    json: {/schedules/*/data/references/workflow_variant/id: {equals: ["{{mine.variant}}"]}}
