about: A connection to an outside provider that the project does not have cannot be changed, and gives 404.
claims: [triggers.unconnected]
tags: [triggers]
needs: [real_api]
since: v0.113.0
cases:
  tools_delete: {route: DELETE /api/tools/connections/00000000-0000-4000-8000-000000000000}
  tools_refresh: {route: POST /api/tools/connections/00000000-0000-4000-8000-000000000000/refresh}
  tools_revoke: {route: POST /api/tools/connections/00000000-0000-4000-8000-000000000000/revoke}
  triggers_delete: {route: DELETE /api/triggers/connections/00000000-0000-4000-8000-000000000000}
  triggers_refresh: {route: POST /api/triggers/connections/00000000-0000-4000-8000-000000000000/refresh}
  triggers_revoke: {route: POST /api/triggers/connections/00000000-0000-4000-8000-000000000000/revoke}
steps:
  - {request: "{{route}}", key: second_project, status: 404}
