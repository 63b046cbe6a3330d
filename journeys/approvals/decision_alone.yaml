about: A request that holds the decision on a card, and nothing else of the conversation, resumes the run.
claims: [approvals.decision_alone]
tags: [approvals]
harnesses: [pi_core]
needs: [real_service, real_api, store]
agent:
  tools: [read, bash, edit, write, grep, find, ls]    # before v0.107.0, only those listed are offered
steps:
  - save: mine               # for the template, which the bare request must repeat
  - say: The card is answered by a client that has no history.
  - call: bash
    input: &input {command: "echo {{nonce}}-$((6 * 7)) >> runs.txt"}
    expect: asks
  - request: POST /services/agent/v0/invoke
    body:
      session_id: "{{session}}"
      data:
        parameters: {agent: "{{mine.agent}}"}
        inputs:
          messages:
            - role: assistant
              content:
                - {type: tool_call, toolCallId: "{{call}}", toolName: Bash, input: *input}
                - {type: tool_result, toolCallId: "{{call}}", toolName: Bash, output: {approved: true}}
  - stored: {file: runs.txt}
    json: {/content: {equals: "{{nonce}}-42\n"}}
