about: A code tool runs its script on the call's arguments.
claims: [tools.code]
tags: [template, tools]
harnesses: [pi_core]
needs: [real_service, real_api]
agent:
  tools:
    - type: code
      name: times_seven
      description: Multiplies a number by seven.
      permission: allow
      runtime: python
      script: "def main(n):\n    return f'{{nonce}}-{n * 7}'\n"
      input_schema: {type: object, properties: {"n": {type: integer}}, required: ["n"]}
steps:
  - call: times_seven
    input: {"n": 6}
    expect: ran
    output: {contains: "{{nonce}}-42"}
