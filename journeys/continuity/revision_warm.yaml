about: A new revision with the same template keeps its session warm, and new tools and skills take effect.
claims: [sessions.warm, sessions.template_change]
tags: [continuity, self_edit]
harnesses: [pi_core]
needs: [real_api, store]
since: v0.106.0
agent:
  tools: [{type: client, name: old_tool}]
  skills: [{name: changing, description: "old-{{nonce}}", body: x}]
steps:
  - save: mine
  - {say: This is the first revision., revision: mine, agent: {}}
  - sent: {/tools: {contains: old_tool}, /system: {contains: "old-{{nonce}}"}}
  - save: mine
    agent: {harness: {permissions: {ask: [NeverCalled]}}}
  - save: mine               # as it was
    agent: {harness: {permissions: null}}
  - {say: This is the third., revision: mine, agent: {}}
  - stored: turns
    keep: {sandbox: /turns/0/sandbox_id}
    json: {"/turns/sandbox_id={{sandbox}}": {count: 2}, /turns/1/sandbox_id: {count: {at_least: 1}}}
  - say: Only the skill has changed.
    revision: mine
    agent: {skills: [{name: changing, description: "new-{{nonce}}", body: x}]}
  - sent: {/system: {contains: "new-{{nonce}}", lacks: "old-{{nonce}}"}}
  - say: Only the tool has changed.
    revision: mine
    agent: {tools: [{type: client, name: new_tool}]}
  - sent: {/tools: {contains: new_tool, lacks: old_tool}}
