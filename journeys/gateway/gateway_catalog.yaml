about: The catalogs of tools and events give what their provider has, page by page, and 404 for what it lacks.
claims: [tools.gateway_catalog]
tags: [gateway, tools, smoke]
needs: [real_api, scripted_composio]
since: v0.113.0
steps:
  - {request: GET /api/tools/catalog/providers/, json: {/providers/key=composio/0/integrations_count: {equals: 3}}}
  - {request: GET /api/tools/catalog/providers/composio, json: {/provider/key: {equals: composio}}}
  - {request: GET /api/tools/catalog/providers/composio/categories/, json: {/categories/0/name: {equals: Writing}}}
  - request: GET /api/tools/catalog/providers/composio/integrations/
    keep: {integrations: /cursor}
    json: {/integrations/*/key: {equals: [gatenotes, gatemail]}, /total: {equals: 3}}
  - request: GET /api/tools/catalog/providers/composio/integrations/?cursor={{integrations}}
    json: {/integrations/*/key: {equals: [gatebank]}, /integrations/0/auth_schemes: {equals: [api_key]}}
  - {request: GET /api/tools/catalog/providers/composio/integrations/gatemail, json: {/integration/auth_schemes: {equals: [oauth]}}}
  - {request: GET /api/tools/catalog/providers/composio/integrations/absent, status: 404}
  - request: GET /api/tools/catalog/providers/composio/integrations/gatenotes/actions/
    keep: {actions: /cursor}
    json: {/actions/*/key: {equals: [READ, WRITE]}, /actions/*/read_only: {equals: [true, false]}}
  - request: GET /api/tools/catalog/providers/composio/integrations/gatenotes/actions/?cursor={{actions}}&full_details=true
    json: {/actions/*/key: {equals: [FAIL]}, /actions/0/schemas/inputs/required: {equals: [text]}}
  - {request: "GET /api/tools/catalog/providers/composio/integrations/gatenotes/actions/?query=Write", json: {/actions/*/key: {equals: [WRITE]}}}
  - {request: GET /api/tools/catalog/providers/composio/integrations/gatenotes/actions/ABSENT, status: 404}
  - {request: GET /api/triggers/catalog/providers/, json: {/providers/*/key: {contains: composio}}}
  - {request: GET /api/triggers/catalog/providers/composio, json: {/provider/key: {equals: composio}}}
  - {request: "GET /api/triggers/catalog/providers/composio/integrations/?search=Mail", json: {/integrations/*/key: {equals: [gatemail]}}}
  - {request: GET /api/triggers/catalog/providers/composio/integrations/gatemail, json: {/integration/name: {equals: Gate Mail}}}
  - {request: GET /api/triggers/catalog/providers/composio/integrations/absent, status: 404}
  - request: GET /api/triggers/catalog/providers/composio/integrations/gatemail/events/?limit=1
    keep: {events: /cursor}
    json: {/events/*/key: {equals: [GATEMAIL_LETTER_ARRIVED]}}
  - request: GET /api/triggers/catalog/providers/composio/integrations/gatemail/events/?cursor={{events}}&query=Letter
    json: {/events/*/key: {equals: [GATEMAIL_LETTER_BOUNCED]}}
  - request: GET /api/triggers/catalog/providers/composio/integrations/gatemail/events/GATEMAIL_LETTER_ARRIVED
    json: {/event/trigger_config/properties: {contains: folder}, /event/payload/properties: {contains: text}}
  - {request: GET /api/triggers/catalog/providers/composio/integrations/gatemail/events/ABSENT, status: 404}
