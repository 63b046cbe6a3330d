about: An answer that breaks off is reported as an error, not shown as finished.
claims: [errors.cut_answer]
tags: [errors]
harnesses: [pi_core]
needs: [real_api]
steps:
  - model: cut
  - error: {matches: '\w{3}'}
