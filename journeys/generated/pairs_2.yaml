# Generated from assets/sessions.yaml.
about: Whatever came before it, each action keeps the promises of a session.
tags: [generated]
snapshots: true
needs: [scripted_model, kept_directory, warm_sessions, real_service, real_api, second_project]
harnesses: [pi_core]
client: history
agent:
  instructions: {agents_md: "rules-0-{{nonce}}"}
  tools: [&ask_user {type: client, name: ask_user, description: Asks the user.}]
  runner: {permissions: {default: allow_reads}}
  harness: {permissions: {allow: [Write, "Bash(echo:*)"]}}
steps:
  # promises
  # own_connection
  - request: POST /api/secrets/
    body:
      slug: "own-{{nonce}}"
      header: {name: "own-{{nonce}}"}
      secret:
        kind: custom_provider
        data: {kind: custom, provider: {url: "{{model.url}}", key: "{{model.key}}.key0"}, models: [{slug: gate-model}]}
    keep: {secret: /id}
    undo: DELETE /api/secrets/{{secret}}
  # agenta_tools
  - save: flow
    body: {uri: "agenta:custom:mock:v0", parameters: {key: static, kwargs: {output: "flow-{{nonce}}"}}}
  # save
  - {save: first, agent: {llm: {model: "own-{{nonce}}/custom/gate-model", connection: {mode: agenta, slug: "own-{{nonce}}"}}, tools: [*ask_user, &flow {type: reference, slug: "{{flow.slug}}", permission: ask}]}}
  # refuse
  - {say: "said-10-{{nonce}} \"a\" \\n \t <b> %s $HOME `x`", revision: first, agent: {}}
  - {call: bash, input: {command: "printf 10 >> runs"}, card: refuse, expect: denied}
  - sent:
      /messages: {contains: ["said-10-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
  # two_cards_at_once
  - {say: "said-11-{{nonce}} {\"a\": [1, null]}", revision: first, agent: {}}
  - call: bash
    input: {command: 'printf 1 >> runs; echo "[$(cat runs)]"'}
    card: approve
    expect: ran
    output: {contains: "[1]"}
  - {call: bash, parallel: true, input: {command: "printf 11 >> runs"}, card: refuse, expect: denied}
  - frames: {"": {text: {contains: finish, lacks: environment_starting}}}
  - sent:
      /messages: {contains: ["said-10-{{nonce}}", "said-11-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
  # leave_a_client_tool
  - {say: "said-12-{{nonce}} {{{{a}} {% b %}", revision: first, agent: {}}
  - {call: ask_user, input: {question: Which one?}, expect: waits}
  # reference_tool
  - {say: "said-13-{{nonce}} a\r\n\ndata: [DONE]\n\n", revision: first, agent: {}}
  - {call: "{{flow.slug}}", card: approve, expect: ran, output: {contains: "flow-{{nonce}}"}}
  - sent:
      /messages: {contains: ["said-10-{{nonce}}", "said-11-{{nonce}}", "said-12-{{nonce}}", "said-13-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
  # new_instructions
  - {save: first, agent: {instructions: {agents_md: "rules-14-{{nonce}} "}}}
  # new_key
  - request: PUT /api/secrets/{{secret}}
    body:
      header: {name: "own-{{nonce}}"}
      secret:
        kind: custom_provider
        data: {kind: custom, provider: {url: "{{model.url}}", key: "{{model.key}}.key15"}, models: [{slug: gate-model}]}
  # second_project
  - request: POST /api/sessions/streams/
    key: second_project
    body: {session_id: "{{session}}", data: {inputs: {messages: [{role: user, content: Hi.}]}}}
  - request: DELETE /api/sessions/streams/?session_id={{session}}
    key: second_project
  # other_agent
  - {save: other17, agent: {}}
  # message
  - {say: "said-18-{{nonce}} {\"a\": [1, null]}", revision: other17, agent: {}}
  - sent:
      /messages: {contains: ["said-10-{{nonce}}", "said-11-{{nonce}}", "said-12-{{nonce}}", "said-13-{{nonce}}", "said-18-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-14-{{nonce}}"}
      /key: {equals: "key15"}
  # last_message
  - {say: "said-0-{{nonce}} ", revision: other17, agent: {}}
  - {call: bash, input: {command: 'echo "[$(cat runs 2> /dev/null)]"'}, expect: ran, output: {contains: "[1]"}}
  - frames: {"": {text: {contains: finish, lacks: environment_starting}}}
  - sent:
      /messages: {contains: ["said-10-{{nonce}}", "said-11-{{nonce}}", "said-12-{{nonce}}", "said-13-{{nonce}}", "said-18-{{nonce}}", "said-0-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-14-{{nonce}}"}
      /key: {equals: "key15"}
