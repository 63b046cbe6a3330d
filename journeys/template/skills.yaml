about: A skill's description reaches the model, unless the skill is closed to the model.
claims: [skills.description, skills.hidden]
tags: [template]
harnesses: [pi_core]
agent:
  skills:
    - {name: open-skill, description: "shown-{{nonce}}", body: "body-{{nonce}}"}
    - {name: closed-skill, description: "hidden-{{nonce}}", body: x, disable_model_invocation: true}
steps:
  - sent: {/system: {contains: "shown-{{nonce}}", lacks: ["hidden-{{nonce}}", "body-{{nonce}}"]}}
