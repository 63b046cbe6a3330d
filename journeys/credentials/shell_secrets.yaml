about: The agent's shell lacks the runner's token, and a provider's key that it prints is hidden.
claims: [vault.not_shown, sandbox.runner_token]
tags: [credentials]
harnesses: [pi_core]
sandboxes: [local]
needs: [real_service, scripted_model, second_project]    # no real provider's key, and in nobody's own traces
snapshots: false    # the records show the last characters of the run's key
agent:
  runner: {permissions: {default: allow}}
steps:
  - call: bash    # it tells whether the token is set, and never what it is
    input: {command: 'echo "path:${PATH:+set} token:${AGENTA_RUNNER_TOKEN:+set}"'}
    expect: ran
    output: {contains: "path:set", lacks: "token:set"}
  - call: bash    # the secrets' witness looks for the key
    input: {command: 'echo "key:$OPENAI_API_KEY"'}
    expect: ran
    output: {contains: "key:"}
