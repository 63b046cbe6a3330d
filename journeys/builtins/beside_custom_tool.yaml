about: A custom tool is offered next to the built-ins, even if its name starts like one of theirs.
claims: [builtins.beside_custom, tools.reserved_name]
tags: [builtins, tools]
harnesses: [pi_core]
agent:
  tools: [{type: client, name: read_aloud, description: Reads the last file to the user.}]
  runner: {permissions: {default: allow}}
steps:
  - call: bash
    input: {command: "echo {{nonce}}-$((6 * 7)) | tee sum.txt"}
    expect: ran
    output: {contains: "{{nonce}}-42"}
  - call: read
    input: {path: sum.txt}
    expect: ran
    output: {contains: "{{nonce}}-42"}
  - call: read_aloud         # the control: the custom tool is really there
    expect: waits
