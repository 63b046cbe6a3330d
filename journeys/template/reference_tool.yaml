about: A reference tool runs a saved workflow, pinned or latest, and rules name it in exact case.
claims: [tools.reference, tools.own_permission, rules.exact_names]
tags: [template, tools]
harnesses: [pi_core]
needs: [real_service, real_api]
steps:
  - save: flow
    body: {uri: "agenta:custom:mock:v0", parameters: {key: static, kwargs: {output: "old-{{nonce}}"}}}
    json: {/workflow_revision/version: {equals: "1"}}
  - save: flow
    body: {uri: "agenta:custom:mock:v0", parameters: {key: static, kwargs: {output: "new-{{nonce}}"}}}
  - save: other
    body: {uri: "agenta:custom:mock:v0", parameters: {key: static, kwargs: {output: "other-{{nonce}}"}}}
  - say: The policy allows, and each tool has a deny rule.
    agent:
      tools:
        - {type: reference, slug: "{{flow.slug}}", version: "1", permission: allow}
        - {type: reference, slug: "{{other.slug}}"}
      runner: {permissions: {default: allow}}
      harness: {permissions: {deny: ["{{flow.slug}}", "{{other.slug}}"]}}
  - sent: {/tools: {contains: ["{{flow.slug}}", "{{other.slug}}"]}}
  - call: "{{flow.slug}}"    # its own permission outranks its rule
    expect: ran
    output: {contains: "old-{{nonce}}", lacks: "new-{{nonce}}"}
  - call: "{{other.slug}}"   # the control: an exact rule holds
    expect: denied
  - sent: {/results: {text: {matches: "(old|new)-{{nonce}}"}, lacks: "other-{{nonce}}"}}
  - say: The tool has no version now, and its rule is in another letter case.
    agent:
      tools: [{type: reference, slug: "{{flow.slug}}"}]
      harness: {permissions: {deny: ["GATE-{{nonce}}-FLOW"]}}
  - call: "{{flow.slug}}"
    expect: ran
    output: {contains: "new-{{nonce}}", lacks: "old-{{nonce}}"}
