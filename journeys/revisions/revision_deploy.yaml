about: A reference by environment runs the revision that is deployed there, and not the latest.
claims: [tools.reference_environment]
tags: [revisions, smoke]
needs: [real_service, real_api, second_project]    # a deployment stays in its environment's history
since: v0.113.0
steps:
  - save: flow
    body: {uri: "agenta:custom:mock:v0", parameters: {key: static, kwargs: {output: "old-{{nonce}}"}}}
  - request: POST /api/workflows/revisions/deploy
    body: {workflow_revision_ref: {id: "{{flow.id}}"}, environment_ref: {slug: staging}}
  - save: flow
    body: {uri: "agenta:custom:mock:v0", parameters: {key: static, kwargs: {output: "new-{{nonce}}"}}}
  # The journey plays the runner's part, which posts a reference tool's call to the API.
  - request: POST /api/tools/call
    body: {data: {id: call, function: {name: "workflow.environment.staging.{{flow.slug}}", arguments: {}}}}
    json: {/call/data/content: {contains: "old-{{nonce}}"}}
  - request: POST /api/tools/call
    body: {data: {id: call, function: {name: "workflow.variant.{{flow.slug}}", arguments: "{}"}}}
    json: {/call/data/content: {contains: "new-{{nonce}}"}}
  - request: POST /api/workflows/revisions/retrieve
    body: {environment_ref: {slug: staging}, key: "{{flow.slug}}.revision"}
    json: {/workflow_revision/version: {equals: "1"}}
  - request: POST /api/tools/call
    body: {data: {id: call, function: {name: "workflow.nowhere.{{flow.slug}}", arguments: {}}}}
    status: 4xx
  - request: POST /api/tools/call
    body: {data: {id: call, function: {name: tools.agenta.absent, arguments: {}}}}
    status: 4xx
