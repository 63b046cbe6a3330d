about: A deployment says which outside providers and harness logins it has, and asks no runner that a caller names.
claims: [catalog.logins]
tags: [catalog, smoke]
needs: [real_service, real_api]
since: v0.113.0
snapshots: false    # two deployments of one release differ in these
steps:
  - {request: GET /api/tools/catalog/providers/, json: {"": {contains: providers}}}
  - {request: GET /api/triggers/catalog/providers/, json: {"": {contains: providers}}}
  - request: POST /services/agent/v0/runtime/subscription-status
    body: {}
    within: 30    # the service gives a busy runner three seconds
    json: {/runner: {equals: connected}, /harnesses/pi_core: {contains: state}}
  - request: POST /services/agent/v0/runtime/subscription-status
    body: {url: "https://gate.invalid"}
    status: 4xx
