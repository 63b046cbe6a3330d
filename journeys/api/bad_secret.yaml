about: A secret of each kind that lacks its fields is refused with 4xx, and is not stored.
claims: [api.enums]
tags: [api, smoke]
needs: [real_api]
since: v0.113.0
for_each: SecretKind
steps:
  - request: POST /api/secrets/
    key: second_project
    body: {slug: "gate-{{nonce}}", header: {name: Empty}, secret: {kind: "{{choice}}", data: {}}}
    status: 4xx
  - {request: "GET /api/secrets/gate-{{nonce}}", key: second_project, status: 404}
