about: A strict network boundary that the sandbox cannot apply fails the run.
claims: [sandbox.strict]
tags: [template]
harnesses: [pi_core]
agent: {sandbox: {kind: local}}
steps:
  - say: A local sandbox cannot cut the network.
    agent: {sandbox: {permissions: {network: {mode: "off"}, enforcement: strict}}}
  - error: {matches: '(?i)network'}
  - say: Nor can it hold the network to a list.
    agent: {sandbox: {permissions: {network: {mode: allowlist, allowlist: [127.0.0.1/32]}}}}
  - error: {matches: '(?i)network'}
  - say: The control is an open network.
    agent: {sandbox: {permissions: {network: {mode: "on", allowlist: null}}}}
  - reply: {contains: "done-{{nonce}}"}
