about: The vault's refusal of a malformed secret says where it is wrong, and does not repeat the key.
claims: [vault.refusal]
tags: [credentials, smoke]
needs: [real_api]
steps:
  - request: POST /api/secrets/
    body:
      header: {name: "gate-{{nonce}}"}
      secret: {kind: provider_key, data: {kind: no-such-provider, provider: {key: "private-{{nonce}}"}}}
    status: 4xx
    json:
      /detail: {text: {contains: secret, lacks: "private-{{nonce}}"}}
      /detail/0/input: {absent: true}
