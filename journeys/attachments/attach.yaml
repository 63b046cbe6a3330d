about: The model is told of an attached file and image, and finds the file in its directory.
claims: [attachments.delivered]
tags: [attachments]
harnesses: [pi_core]
agent:
  runner: {permissions: {default: allow}}
steps:
  - say: Look at these.
    files:
      - {name: note.txt, text: "inside-{{nonce}}"}
      - name: dot.png
        type: image/png
        base64: iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==
  - call: bash
    input: {command: "find . -name note.txt -exec cat {} +"}
    expect: ran
    output: {contains: "inside-{{nonce}}"}
  - sent:
      /files: {contains: [{name: note.txt}, {name: dot.png}]}
