about: A secret of each other kind is stored, read by its slug, changed and deleted.
claims: [api.enums]
tags: [api, smoke]
needs: [real_api]
since: v0.113.0
cases:
  text: {kind: custom_secret, data: {secret: {format: text, content: "{\"hush\": \"é-{{nonce}}\"}"}}}
  json: {kind: custom_secret, data: {secret: {format: json, content: {word: "hush-{{nonce}}", count: 2, on: true}}}}
  webhook: {kind: webhook_provider, data: {provider: {key: "hush-{{nonce}}"}}}
  sso:
    kind: sso_provider
    data: {provider: {client_id: gate, client_secret: "hush-{{nonce}}", issuer_url: "https://sso.invalid", scopes: [openid]}}
steps:
  - request: POST /api/secrets/
    key: second_project
    body: {slug: "gate-{{nonce}}", header: {name: Before}, secret: &secret {kind: "{{kind}}", data: "{{data}}"}}
    keep: {secret: /id}
    undo: DELETE /api/secrets/{{secret}}
  - request: PUT /api/secrets/{{secret}}
    key: second_project
    body: {header: {name: After}, secret: *secret}
  - request: GET /api/secrets/gate-{{nonce}}
    key: second_project
    json: {/id: {equals: "{{secret}}"}, /kind: {equals: "{{kind}}"}, /header/name: {equals: After}}
  - {request: "DELETE /api/secrets/{{secret}}", key: second_project}
  - {request: "GET /api/secrets/{{secret}}", key: second_project, status: 404}
