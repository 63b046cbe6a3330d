about: A commit that holds a platform tool is rejected.
claims: [revisions.platform_tool]
tags: [revisions]
harnesses: [pi_core]
needs: [real_api]
steps:
  - save: agent              # the control: another type of tool is saved
    agent: {tools: [{type: client, name: pick_colour}]}
    status: 200
  - save: agent
    agent: {tools: [{type: platform, op: discover_tools}]}
    status: 4xx
