about: Tools whose definitions outgrow an environment variable are all offered, each of them whole.
claims: [limits.tool_definitions]
tags: [limits, tools, smoke]
harnesses: [pi_core]
needs: [real_service, real_api]
agent:
  tools:    # Linux holds one variable to 128 KiB
    - {type: client, name: first_tool, description: "{{x*66000}} first-{{nonce}}"}
    - {type: client, name: last_tool, description: "{{x*66000}} last-{{nonce}}"}
steps:
  - call: last_tool
    expect: waits
  - sent: {/definitions: {contains: ["first-{{nonce}}", "last-{{nonce}}"]}}
