about: A saved agent runs with its own rules, and a draft of it with the draft's.
claims: [revisions.draft]
tags: [revisions]
harnesses: [pi_core]
steps:
  - save: mine
    agent: {harness: {permissions: {deny: [Ls]}}}
  - save: other              # so that only `load` can bring the rule back
    agent: {harness: {permissions: null}}
  - load: "{{mine.slug}}"
  - {say: As it was saved., revision: mine, agent: {}}
  - {call: ls, expect: denied}
  - run: {/runContext/workflow: {text: {contains: ["{{mine.variant}}", "{{mine.id}}"]}}}
  - say: As a draft.
    revision: mine
    agent: {harness: {permissions: {deny: []}}}
  - {call: ls, expect: ran, output: {contains: AGENTS.md}}
  - run: {/runContext/workflow: {text: {contains: "{{mine.variant}}", lacks: "{{mine.id}}"}}}
