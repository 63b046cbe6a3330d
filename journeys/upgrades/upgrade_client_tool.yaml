about: A client tool that the old release called gets its result on the new one.
claims: [upgrades.cards]
tags: [upgrades]
harnesses: [pi_core]
needs: [real_api, store, scripted_model]
snapshots: false
agent:
  tools:
    - {type: client, name: pick_colour, description: Asks for a colour., input_schema: {type: object, properties: {}}}
steps:
  - call: pick_colour
    result: {colour: "teal-{{nonce}}"}
    expect: ran
    output: {contains: "teal-{{nonce}}"}
  - {deployment: upgrade, settle: owner_ttl, before_answer: true}
  - sent: {/results: {contains: "teal-{{nonce}}"}}
