about: The service and the API turn away a wrong or missing key with 401 and a reason.
claims: [access.key]
tags: [errors, credentials]
cases:
  wrong: {key: wrong}
  missing: {key: missing}
agent: {sandbox: {kind: nowhere}}
steps:
  - say: The key is no good.
    key: "{{key}}"
  - refused: 401
    message: {matches: '\w{3}'}
  - say: The control is the right key, which gets as far as the sandbox.
  - refused: 403
    message: {contains: nowhere}
  - request: GET /api/workflows/revisions/00000000-0000-4000-8000-000000000000
    key: "{{key}}"
    status: 401
    json: {/detail: {text: {matches: '\w{3}'}}}
