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
  # two_cards_at_once
  - {say: "said-37-{{nonce}} {{👩‍🔬*30}}", revision: first, agent: {}}
  - call: bash
    input: {command: 'printf 1 >> runs; echo "[$(cat runs)]"'}
    card: approve
    expect: ran
    output: {contains: "[1]"}
  - {call: bash, parallel: true, input: {command: "printf 37 >> runs"}, card: refuse, expect: denied}
  - sent:
      /messages: {contains: ["said-37-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
  # client_tool
  - {say: "said-38-{{nonce}} \"a\" \\n \t <b> %s $HOME `x`", revision: first, agent: {}}
  - call: ask_user
    input: {question: Which one?}
    result: {answer: "answer-38-{{nonce}} \"a\" \\n \t <b> %s $HOME `x`"}
    expect: ran
    output: {contains: "answer-38-{{nonce}}"}
    told: {contains: "answer-38-{{nonce}}"}
  - sent:
      /messages: {contains: ["said-37-{{nonce}}", "said-38-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
  # new_instructions
  - {save: first, agent: {instructions: {agents_md: "rules-39-{{nonce}} {\"a\": [1, null]}"}}}
  # leave_a_card
  - {say: "said-40-{{nonce}} {{{{a}} {% b %}", revision: first, agent: {}}
  - {call: bash, input: {command: "printf 40 >> runs"}, expect: asks}
  # new_key
  - request: PUT /api/secrets/{{secret}}
    body:
      header: {name: "own-{{nonce}}"}
      secret:
        kind: custom_provider
        data: {kind: custom, provider: {url: "{{model.url}}", key: "{{model.key}}.key41"}, models: [{slug: gate-model}]}
  # close_the_tab
  - {say: "said-42-{{nonce}} ", revision: first, agent: {}}
  - slow: 2
  - interrupt: drop
  - request: GET /api/sessions/streams/?session_id={{session}}
    within: 60
    json: {/stream/flags/is_running: {equals: false}}
  # reference_tool
  - {say: "said-43-{{nonce}} é ß 中文 العربية", revision: first, agent: {}}
  - {call: "{{flow.slug}}", card: approve, expect: ran, output: {contains: "flow-{{nonce}}"}}
  - sent:
      /messages: {contains: ["said-37-{{nonce}}", "said-38-{{nonce}}", "said-40-{{nonce}}", "said-42-{{nonce}}", "said-43-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-39-{{nonce}}"}
      /key: {equals: "key41"}
  # leave_a_client_tool
  - {say: "said-44-{{nonce}} {{👩‍🔬*30}}", revision: first, agent: {}}
  - {call: ask_user, input: {question: Which one?}, expect: waits}
  # mistake
  - request: POST /services/agent/v0/invoke
    body: {session_id: "{{session}}", data: {parameters: {agent: {harness: pi_core}}, inputs: {messages: [{role: user, content: Hi.}]}}}
    status: 4xx
  # last_message
  - {say: "said-0-{{nonce}} ", revision: first, agent: {}}
  - {call: bash, input: {command: 'echo "[$(cat runs 2> /dev/null)]"'}, expect: ran, output: {contains: "[1]"}}
  - sent:
      /messages: {contains: ["said-37-{{nonce}}", "said-38-{{nonce}}", "said-40-{{nonce}}", "said-42-{{nonce}}", "said-43-{{nonce}}", "said-44-{{nonce}}", "said-0-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-39-{{nonce}}"}
      /key: {equals: "key41"}
