about: A provider's long message arrives whole, and its known failures are put as advice to the user.
claims: [errors.whole_message, errors.advice]
tags: [errors, limits]
harnesses: [pi_core]
needs: [real_service, real_api]
steps:
  - model: {status: 400}
    text: "start-{{nonce}} {{and so on *50}} end-{{nonce}}"
  - error: {contains: ["start-{{nonce}}", "end-{{nonce}}"]}
  - say: The provider cannot read an image.
  - model: {status: 400}
    text: "invalid_request_error: Could not process image"
  - error: {contains: re-attaching}
  - say: The account has no credit.
  - model: {status: 400}
    text: Your credit balance is too low.
  - error: {contains: insufficient credit}
