about: A client tool pauses the turn with no card, and the client's result reaches the model.
claims: [tools.client, tools.render]
tags: [approvals, tools, smoke]
harnesses: [pi_core]
agent:
  tools:
    - type: client
      name: pick_colour
      description: "Asks for a colour. about-{{nonce}}"
      input_schema:
        type: object
        properties: {question: {type: string, description: "schema-{{nonce}}"}}
      render: {kind: "swatch-{{nonce}}"}
steps:
  - call: pick_colour
    input: {question: Which one}
    result: {colour: "teal-{{nonce}}"}
    expect: ran
    output: {contains: "teal-{{nonce}}"}
  - sent:
      /definitions: {contains: ["about-{{nonce}}", "schema-{{nonce}}"]}
      /results: {contains: "teal-{{nonce}}"}
  - frames: {/data-render/0/data/render/kind: {equals: "swatch-{{nonce}}"}}
