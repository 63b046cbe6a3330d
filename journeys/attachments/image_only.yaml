about: A message that holds an image and no text is a turn, which the model answers.
claims: [attachments.image_only]
tags: [attachments, smoke]
harnesses: [pi_core]
needs: [real_service, real_api]
steps:
  - say: ""
    files:
      - name: dot.png
        type: image/png
        inline: true
        base64: iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==
  - reply: {contains: "done-{{nonce}}"}
