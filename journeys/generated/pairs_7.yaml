# Generated from assets/sessions.yaml.
about: Whatever came before it, each action keeps the promises of a session.
tags: [generated]
snapshots: false
needs: [scripted_model, kept_directory, warm_sessions, real_service, real_api, second_project]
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
  # close_the_tab
  - {say: "said-55-{{nonce}} a\r\n\ndata: [DONE]\n\n", revision: first, agent: {}}
  - slow: 2
  - interrupt: drop
  - request: GET /api/sessions/streams/?session_id={{session}}
    within: 60
    json: {/stream/flags/is_running: {equals: false}}
  # client_tool
  - {say: "said-56-{{nonce}} ", revision: first, agent: {}}
  - call: ask_user
    input: {question: Which one?}
    result: {answer: "answer-56-{{nonce}} "}
    expect: ran
    output: {contains: "answer-56-{{nonce}}"}
    told: {contains: "answer-56-{{nonce}}"}
  - sent:
      /messages: {contains: ["said-55-{{nonce}}", "said-56-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
  # second_project
  - request: POST /api/sessions/streams/
    key: second_project
    body: {session_id: "{{session}}", data: {inputs: {messages: [{role: user, content: Hi.}]}}}
  - request: DELETE /api/sessions/streams/?session_id={{session}}
    key: second_project
  # approve
  - {say: "said-58-{{nonce}} {{👩‍🔬*30}}", revision: first, agent: {}}
  - call: bash
    input: {command: 'printf 1 >> runs; echo "[$(cat runs)]"'}
    card: approve
    expect: ran
    output: {contains: "[1]"}
  - sent:
      /messages: {contains: ["said-55-{{nonce}}", "said-56-{{nonce}}", "said-58-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
  # archive
  - request: POST /api/sessions/archive?session_id={{session}}
  # provider_error
  - {say: "said-60-{{nonce}} {\"a\": [1, null]}", revision: first, agent: {}}
  - {model: {status: 400}, text: "no-60-{{nonce}} {{model.key}}.key0"}
  - error: {contains: "no-60-{{nonce}}"}
  # mistake
  - request: POST /services/agent/v0/invoke
    body: {session_id: "{{session}}", data: {parameters: {agent: {harness: pi_core}}, inputs: {messages: [{role: user, content: Hi.}]}}}
    status: 4xx
  # client_tool
  - {say: "said-62-{{nonce}} a\r\n\ndata: [DONE]\n\n", revision: first, agent: {}}
  - call: ask_user
    input: {question: Which one?}
    result: {answer: "answer-62-{{nonce}} a\r\n\ndata: [DONE]\n\n"}
    expect: ran
    output: {contains: "answer-62-{{nonce}}"}
    told: {contains: "answer-62-{{nonce}}"}
  - sent:
      /messages: {contains: ["said-55-{{nonce}}", "said-56-{{nonce}}", "said-58-{{nonce}}", "said-62-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
  # last_message
  - {say: "said-0-{{nonce}} ", revision: first, agent: {}}
  - {call: bash, input: {command: 'echo "[$(cat runs 2> /dev/null)]"'}, expect: ran, output: {contains: "[1]"}}
  - sent:
      /messages: {contains: ["said-55-{{nonce}}", "said-56-{{nonce}}", "said-58-{{nonce}}", "said-62-{{nonce}}", "said-0-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
