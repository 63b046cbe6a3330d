about: A provider's message arrives whole, and its known failures are put in Agenta's own words.
claims: [errors.whole_message, errors.advice]
tags: [errors, limits]
harnesses: [pi_core]
needs: [real_service, real_api]
steps:
  - model: {status: 400}
    text: "start-{{nonce}} {{and so on *22}} end-{{nonce}}"    # from v0.122, what is over 300 characters is cut
  - error: {contains: ["start-{{nonce}}", "end-{{nonce}}"]}
  - say: The provider cannot read an image.
  - model: {status: 400}
    text: "invalid_request_error: Could not process image"
  - error: {contains: image, lacks: invalid_request_error}
  - say: The account has no credit.
  - model: {status: 400}
    text: Your credit balance is too low.
  - error: {contains: credit, lacks: Your credit balance is too low}
