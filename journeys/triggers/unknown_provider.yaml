about: The catalogs of tools and triggers answer 404 for a provider that they do not have.
claims: [triggers.unconnected]
tags: [triggers, smoke]
needs: [real_api]
since: v0.113.0
cases:
  tools_provider: {route: GET /api/tools/catalog/providers/absent}
  tools_integrations: {route: GET /api/tools/catalog/providers/absent/integrations/}
  tools_integration: {route: GET /api/tools/catalog/providers/absent/integrations/a}
  actions: {route: GET /api/tools/catalog/providers/absent/integrations/a/actions/}
  action: {route: GET /api/tools/catalog/providers/absent/integrations/a/actions/b}
  triggers_provider: {route: GET /api/triggers/catalog/providers/absent}
  triggers_integrations: {route: GET /api/triggers/catalog/providers/absent/integrations/}
  triggers_integration: {route: GET /api/triggers/catalog/providers/absent/integrations/a}
  events: {route: GET /api/triggers/catalog/providers/absent/integrations/a/events/}
  event: {route: GET /api/triggers/catalog/providers/absent/integrations/a/events/b}
  categories: {route: GET /api/tools/catalog/providers/absent/categories/}
steps:
  - {request: "{{route}}", status: 404}
