about: A tool and a skill that point at saved workflows are inlined, and reach the model.
claims: [embeds.inlined]
tags: [template, tools]
harnesses: [pi_core]
needs: [real_service, real_api]
steps:
  - save: parts
    body:
      parameters:
        tool: {type: client, name: pick_colour, description: "tool-{{nonce}}"}
        skill: {name: embedded, description: "skill-{{nonce}}", body: x}
        other: {name: left-out, description: "other-{{nonce}}", body: x}
  - say: The template holds only pointers.
    agent:
      tools:
        - "@ag.embed":
            "@ag.references": {workflow: {slug: "{{parts.slug}}"}}
            "@ag.selector": {path: parameters.tool}
      skills:
        - "@ag.embed":
            "@ag.references": {workflow_revision: {id: "{{parts.id}}"}}
            "@ag.selector": {path: parameters.skill}
  - call: pick_colour
    expect: waits
  - sent:
      /tools: {contains: pick_colour}
      /definitions: {contains: "tool-{{nonce}}"}
      /system: {contains: "skill-{{nonce}}", lacks: "other-{{nonce}}"}
