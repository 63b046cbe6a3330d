about: A workflow that fails as a tool is shown as a failed call, and the model is told why.
claims: [tools.reference_failure]
tags: [template, tools, smoke]
harnesses: [pi_core]
needs: [real_service, real_api]
steps:
  - save: broken
    body: {uri: "agenta:custom:mock:v0", parameters: {key: error, kwargs: {message: "broke-{{nonce}}"}}}
  - save: sound
    body: {uri: "agenta:custom:mock:v0", parameters: {key: static, kwargs: {output: "fine-{{nonce}}"}}}
  - say: One of the two tools fails.
    agent:
      tools: [{type: reference, slug: "{{broken.slug}}"}, {type: reference, slug: "{{sound.slug}}"}]
      runner: {permissions: {default: allow}}
  - call: "{{broken.slug}}"
    expect: failed
    output: {contains: "broke-{{nonce}}"}
    told: {contains: "broke-{{nonce}}"}
  - call: "{{sound.slug}}"    # the control
    expect: ran
    output: {contains: "fine-{{nonce}}"}
