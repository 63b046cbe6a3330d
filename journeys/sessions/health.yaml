about: The API and the services answer their health routes under one origin, with no key.
claims: [access.health]
tags: [sessions, smoke]
steps:
  - request: GET /api/health
    key: missing
    json: {/status: {equals: ok}}
  - request: GET /services/health
    key: missing
    json: {/status: {equals: ok}}
