about: A sandbox credential is taken from the vault for the runner, and refused if it is missing or its variable is taken.
claims: [sandbox.credentials_resolved, sandbox.credentials_refused]
tags: [credentials, template]
harnesses: [pi_core]
needs: [real_service, real_api]
since: v0.115.3
# A local sandbox cannot cut the network, so the runner stops before the harness starts.
agent:
  sandbox:
    kind: local
    permissions: {network: {mode: "off"}, enforcement: strict}
    credentials: &good [{secret: &secret {slug: "env-{{nonce}}"}, binding: {type: env, name: GATE_TOKEN}}]
steps:
  - say: The secret does not exist yet.
  - refused: 4xx
  - request: POST /api/secrets/
    body:
      slug: "env-{{nonce}}"
      header: {name: "env-{{nonce}}"}
      secret:
        kind: custom_secret
        data: {secret: {format: text, content: "hush-{{nonce}}"}}
    keep: {secret: /id}
    undo: DELETE /api/secrets/{{secret}}
  - say: The runtime needs this variable itself.
    agent: {sandbox: {credentials: [{secret: *secret, binding: {type: env, name: PATH}}]}}
  - refused: 4xx
    message: {contains: PATH}
  - say: The control is a free name.
    agent: {sandbox: {credentials: *good}}
    may_fail: true
  - run:
      /sandboxCredentials/*/binding/name: {equals: [GATE_TOKEN]}
      /sandboxCredentials/0/value: {matches: '\S'}
