about: The refusal of a sandbox has a type that a program can match, whichever sandbox it was.
claims: [sandbox.disabled]
tags: [refusals, smoke]
needs: [real_service]
steps:
  - request: POST /services/agent/v0/invoke
    body:
      data:
        inputs: {messages: [{role: user, content: Hi.}]}
        parameters: {agent: {sandbox: {kind: nowhere}}}
    status: 403
    json:
      /status/message: {contains: nowhere}
      /status/type: {contains: sandbox-provider-not-allowed}
