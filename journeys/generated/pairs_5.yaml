# Generated from assets/sessions.yaml.
about: Whatever came before it, each action keeps the promises of a session.
tags: [generated]
snapshots: false
needs: [scripted_model, kept_directory, warm_sessions, real_service, real_api]
harnesses: [pi_core]
client: web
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
  # web_client
  # stop_at_a_card
  - {say: "said-49-{{nonce}} ", revision: first, agent: {}}
  - {call: bash, input: {command: "printf 49 >> runs"}, expect: asks}
  - interrupt: stop
  # mistake
  - request: POST /services/agent/v0/invoke
    body: {session_id: "{{session}}", data: {parameters: {agent: {harness: pi_core}}, inputs: {messages: [{role: user, content: Hi.}]}}}
    status: 4xx
  # close_the_tab
  - {say: "said-51-{{nonce}} {{👩‍🔬*30}}", revision: first, agent: {}}
  - slow: 2
  - interrupt: drop
  - request: GET /api/sessions/streams/?session_id={{session}}
    within: 60
    json: {/stream/flags/is_running: {equals: false}}
  # calls_in_parallel
  - {say: "said-52-{{nonce}} \"a\" \\n \t <b> %s $HOME `x`", revision: first, agent: {}}
  - {call: write, input: {path: "é 52", content: "52 \"a\" \\n \t <b> %s $HOME `x`"}, expect: ran, output: {contains: "é 52"}}
  - {call: read, parallel: true, input: {path: "absent 52"}, expect: failed, output: {contains: "absent 52"}}
  - sent:
      /messages: {contains: ["said-49-{{nonce}}", "said-51-{{nonce}}", "said-52-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
  # two_cards_at_once
  - {say: "said-53-{{nonce}} {\"a\": [1, null]}", revision: first, agent: {}}
  - call: bash
    input: {command: 'printf 1 >> runs; echo "[$(cat runs)]"'}
    card: approve
    expect: ran
    output: {contains: "[1]"}
  - {call: bash, parallel: true, input: {command: "printf 53 >> runs"}, card: refuse, expect: denied}
  - frames: {"": {text: {contains: finish, lacks: environment_starting}}}
  - sent:
      /messages: {contains: ["said-49-{{nonce}}", "said-51-{{nonce}}", "said-52-{{nonce}}", "said-53-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
  # archive
  - request: POST /api/sessions/archive?session_id={{session}}
  # other_agent
  - {save: other55, agent: {}}
  # reference_tool
  - {say: "said-56-{{nonce}} ", revision: other55, agent: {}}
  - {call: "{{flow.slug}}", card: approve, expect: ran, output: {contains: "flow-{{nonce}}"}}
  - sent:
      /messages: {contains: ["said-49-{{nonce}}", "said-51-{{nonce}}", "said-52-{{nonce}}", "said-53-{{nonce}}", "said-56-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
  # large_client_result
  - {say: "said-57-{{nonce}} é ß 中文 العربية", revision: other55, agent: {}}
  - call: ask_user
    input: {question: Which one?}
    result: "answer-57-{{nonce}} {{model.key}}.key0 {{x*52000}}"
    expect: ran
    output: {contains: "answer-57-{{nonce}}"}
  - sent:
      /messages: {contains: ["said-49-{{nonce}}", "said-51-{{nonce}}", "said-52-{{nonce}}", "said-53-{{nonce}}", "said-56-{{nonce}}", "said-57-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
  # approve
  - {say: "said-58-{{nonce}} {{👩‍🔬*30}}", revision: other55, agent: {}}
  - call: bash
    input: {command: 'printf 1 >> runs; echo "[$(cat runs)]"'}
    card: approve
    expect: ran
    output: {contains: "[11]"}
  - sent:
      /messages: {contains: ["said-49-{{nonce}}", "said-51-{{nonce}}", "said-52-{{nonce}}", "said-53-{{nonce}}", "said-56-{{nonce}}", "said-57-{{nonce}}", "said-58-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
  # last_message
  - {say: "said-0-{{nonce}} ", revision: other55, agent: {}}
  - {call: bash, input: {command: 'echo "[$(cat runs 2> /dev/null)]"'}, expect: ran, output: {contains: "[11]"}}
  - frames: {"": {text: {contains: finish, lacks: environment_starting}}}
  - sent:
      /messages: {contains: ["said-49-{{nonce}}", "said-51-{{nonce}}", "said-52-{{nonce}}", "said-53-{{nonce}}", "said-56-{{nonce}}", "said-57-{{nonce}}", "said-58-{{nonce}}", "said-0-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
