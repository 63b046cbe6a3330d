about: test_run runs a saved workflow with a change that is not saved, and refuses to change more than its parameters.
claims: [self_edit.test_run]
tags: [self_edit, smoke]
needs: [real_service, real_api]
since: v0.113.0
# The journey plays the runner's part. Agenta's mock workflow stands in for the agent that is tried.
steps:
  - save: mine
    body:
      uri: "agenta:custom:mock:v0"
      parameters:
        key: static
        kwargs:
          output:
            messages:
              - {role: tool, tool_name: read, tool_call_id: a, content: Read.}
              - {role: assistant, content: "saved-{{nonce}}"}
  - request: POST /api/tools/call
    body:
      data:
        id: call
        function:
          name: tools.agenta.test_run
          arguments:
            target: &target {workflow_variant_id: "{{mine.variant}}"}
            inputs: &inputs {messages: [{role: user, content: Go.}]}
            delta: {set: {parameters: {kwargs: {output: {messages: [{role: assistant, content: "tried-{{nonce}}"}]}}}}}
            expectations: {terminal_tool: read}
    json: {/call/data/content: {contains: "tried-{{nonce}}", lacks: '"pass"'}}
  - request: POST /api/tools/call
    body: &saved
      data:
        id: call
        function: {name: tools.agenta.test_run, arguments: {target: *target, inputs: *inputs, expectations: {terminal_tool: read}}}
    json: {/call/data/content: {contains: ["saved-{{nonce}}", '"pass"']}}
  - request: POST /api/tools/call    # as from within a test run
    headers: {x-agenta-run-kind: test}
    body: *saved
    status: 403 or 4xx
  - request: POST /api/tools/call
    body:
      data:
        id: call
        function: {name: tools.agenta.test_run, arguments: {target: *target, inputs: *inputs, delta: {set: {uri: "agenta:builtin:echo:v0"}}}}
    status: 403 or 4xx
  - request: POST /api/tools/call    # as some models write arguments, and as a paused agent answers
    body:
      data:
        id: call
        function:
          name: tools.agenta.test_run
          arguments: >-
            {"target": {"workflow_variant_id": "{{mine.variant}}"}, "inputs": {"messages": [{"role": "user", "content": "Go."}]},
            "expectations": {"terminal_tool": "bash"}, "delta": {"set": {"parameters": {"kwargs": {"output": {
            "messages": [{"role": "assistant", "content": [{"type": "text", "text": "waits-{{nonce}}"}]}, {"role": "tool", "tool_name": "bash", "tool_call_id": "b", "input": {} }],
            "stop_reason": "paused", "pending_interaction": {"payload": {"toolName": "bash"} } } } } } } }
    json: {/call/data/content: {contains: "waits-{{nonce}}", lacks: '"pass"'}}
